"""JSON is judged in its tool's dialect, in the same words and lines on every Python."""

import pytest

from samples import report

STRING = "a string is not closed, or holds a bad escape"


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        ("a.json", '{"a": 1,\n}', [(2, "JSON allows no comma before `}`")]),
        ("package.json", '{\n// note\n"a": 1}', [(2, "this file's JSON has no comments")]),
        ("a.json", '{"a": 1\n"b": 2}', [(2, "expected `,` or a closing bracket")]),
        ("a.json", '{"a": [1,\n2\n\n', [(2, "the JSON stops short of its end")]),
        ("a.json", '{"a": "b,\n"c": "d"}', [(1, STRING)]),
        ("package.json", '{"a": 1}\n{"a": 2}', [(2, "expected the end of the text")]),
        ("a.json", '{"a": {"a": 1},\n"//": 1, "//": 2,\n"a": 2}', [(3, "`a` is given twice")]),
        ("a.json", f'{{"a": {"9" * 5000}}}', []),
        ("a.jsonl", '{"a": 1}\n{"a": 2}\n{"a" 3}', [(3, "expected `:`")]),
        ("tsconfig.json", '{"a": ["//",], /* note */\n}', []),
        ("tsconfig.json", "{\na: 1}", [(2, "expected a key in double quotes")]),
        ("tsconfig.json", '{"a": [,]}', [(1, "expected a value")]),
    ],
    ids=range(12),
)
def test_each_fault_has_its_line_and_cause(name, text, wanted):
    found = report(text, name)["findings"]
    assert [(each["line"], each["message"]) for each in found] == wanted


@pytest.mark.parametrize(
    ("name", "text", "wanted"),
    [
        (".editor/options.json", '{"a": 1,}', ["unverified-syntax"]),
        (".editor/options.json", '{"a": 1 "b": 2}', ["syntax-error"]),
        (".editor/package.json", '{"a": 1,}', ["syntax-error"]),
        ("tests/replies/cut.json", '{"a": ', []),
        ("tests/package.json", '{"a": ', ["syntax-error"]),
    ],
)
def test_the_folder_tells_who_reads_it(name, text, wanted):
    assert [each["rule"] for each in report(text, name)["findings"]] == wanted
