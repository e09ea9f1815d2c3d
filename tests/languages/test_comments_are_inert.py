"""A comment that says nothing of the code changes no score and no finding."""

import random
import re
from pathlib import Path

import pytest

import aigi_analyzers
import aigi_scorer
from aigi_analyzers.rules import RULES
from samples import FIXTURES

MARKS = {
    **dict.fromkeys((".py", ".sh"), "#"),
    **dict.fromkeys(".js .jsx .ts .tsx .java .cs .go .rs .c .h .cpp .hpp".split(), "//"),
}
WORDS = [
    *("it's", 'a "box', "`tick", "(", "[", "{", ")", "]", "}", "word[2:]", "word[:2]", "a | b"),
    *("partial", "cors", "@Spy", "@app.get('/')", "static", "#if", "yield from", "return 1;"),
    *("*p", "Point {", "for (k in o)", "case int:", "=>", "private x", "a::b(", "Depends(admin)"),
]
# In these a line may end within a string, where a mark starts no comment.
LONG_STRING = re.compile(
    r'""".*?"""|\'\'\'.*?\'\'\'|`[^`]*`|[@R]"[^"]*"|r#+".*?"#|<<-?\s*[\'"]?(\w+).*?\n\s*\1\b'
    r"""|#[^\n]*|//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
    r"|\(\n\s*<\w.*?>\n\s*\)",
    re.DOTALL,
)
LINE_NUMBER = re.compile(r"(?<=line )\d+|(?<=\w:)\d+|\d+(?= lines)")
# The rules about comments, and those that hand text to an outside engine.
READS_TEXT = (
    *("languages/", "configuration/", "engines/", "typecheck/", "analysis.py", "verdict.py"),
    *("rules/correctness/elided_code.py", "rules/security/hardcoded_secret.py"),
)


def commented(text, mark, chance, *, own_lines):
    spans = [each.span() for each in LONG_STRING.finditer(text)]

    def comment(end):
        is_within = any(start < end.start() < stop for start, stop in spans)
        line = text[text.rfind("\n", 0, end.start()) + 1 : end.start()]
        # A blank line is no place for one: it parts the excerpts in an answer's block.
        is_taken = line.endswith("\\") or line.startswith("#!") or mark in line
        if is_within or is_taken or not line.strip():
            return "\n"
        remark = f"{mark} see {' '.join(chance.sample(WORDS, 6))} here"
        return f"\n{remark}\n" if own_lines else f"  {remark}\n"

    return re.sub("\n", comment, text)


def projects():
    folders = [*FIXTURES.glob("projects/*/"), *FIXTURES.glob("coverage/languages/*/")]
    for folder in sorted([*folders, FIXTURES / "coverage" / "web"]):
        paths = sorted(each for each in folder.rglob("*") if each.suffix in MARKS)
        if paths:
            yield folder.name, {e.relative_to(folder).as_posix(): e.read_text() for e in paths}
    for name in sorted(RULES):
        for number, each in enumerate(RULES[name].examples, 1):
            if Path(each.file_name).suffix in MARKS:
                yield f"{name} {number}", {each.file_name: each.code}


def outcomes(named):
    reports = aigi_scorer.score_batch({"id": name, "files": files} for name, files in named)
    return {
        report["id"]: (
            report["aggregate_scores"],
            sorted(
                (e["rule"], e["severity"], e["points"], LINE_NUMBER.sub("", e["message"]))
                for e in report["findings"]
            ),
        )
        for report in reports
    }


@pytest.fixture(scope="module")
def plain():
    return outcomes(projects())


@pytest.mark.parametrize("own_lines", [False, True])
def test_a_comment_on_every_line_changes_nothing(plain, own_lines):
    chance = random.Random(7)

    def changed(files):
        return {
            name: commented(text, MARKS[Path(name).suffix], chance, own_lines=own_lines)
            for name, text in files.items()
        }

    found = outcomes((name, changed(files)) for name, files in projects())
    assert {name: each for name, each in found.items() if each != plain[name]} == {}


def fragments(chance):
    for _, files in projects():
        for name, text in files.items():
            lines = text.splitlines(keepends=True)
            if len(lines) > 20 and not re.search(r'"""|`|/\*|</|<<', text):
                start = chance.randrange(len(lines) - 4)
                yield Path(name).suffix, "".join(lines[start : start + chance.randint(2, 10)])


@pytest.mark.parametrize("own_lines", [False, True])
def test_comments_change_nothing_in_a_fragment_that_needs_repair(own_lines):
    chance = random.Random(11)
    plain, changed = [], []
    for number, (suffix, text) in enumerate(fragments(chance)):
        remarked = commented(text, MARKS[suffix], chance, own_lines=own_lines)
        for answers, code in ((plain, text), (changed, remarked)):
            answers.append((str(number), {"answer.md": f"```{suffix[1:]}\n{code}```\n"}))
    assert len(plain) > 30
    assert outcomes(changed) == outcomes(plain)


@pytest.mark.parametrize("comment", ["", "  # it's a box"])
def test_an_undefined_annotation_fails_whatever_stands_beside_it(run, write, comment):
    write({"a.py": f"def size(box: Box):{comment}\n    return box.size\n"})
    assert run("check", "a.py").code == 1


def test_a_slice_is_followed_whatever_stands_beside_it():
    code = (
        "def kind(word):\n    head = word[:2]{}\n    if head == 'ab':\n        return 1\n"
        "    if head == 'zz':\n        return 2\n    return 3\n"
    )
    test = "from a import kind\n\n\ndef test_kind():\n    assert kind('abc') == 1\n"
    comments = ("", "  # rest is word[2:]")
    found = outcomes((f"-{e}", {"a.py": code.format(e), "test_a.py": test}) for e in comments)
    without, with_comment = found.values()
    assert without == with_comment


def test_the_analyses_read_no_source_text():
    root = Path(aigi_analyzers.__file__).parent
    readers = [
        name
        for path in sorted(root.rglob("*.py"))
        if not (name := path.relative_to(root).as_posix()).startswith(READS_TEXT)
        if "code.source.text" in path.read_text(encoding="utf-8")
    ]
    assert set(readers) <= {"contracts/certain.py"}


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.ts", "export const run = (text:@string) => eval((@text as@any));"),
        ("a.rs", "pub fn low(a:@&@u8) -> u8 { let b = 1; b = (@*@a@); b }"),
        ("a.cpp", "int low(@int@a) { int@*@p = 0; if (a) return 1; else@return@*@p; }"),
    ],
)
def test_a_comment_within_a_construct_is_no_part_of_it(name, code):
    found = outcomes((f"-{gap}", {name: code.replace("@", gap)}) for gap in (" ", " /* a */ "))
    without, with_comments = found.values()
    assert without == with_comments


@pytest.mark.parametrize("gap", [" /** The rate. */\n", " // The rate.\n", "\n", " /* a */ "])
def test_an_export_may_be_parted_from_its_declaration(run, write, gap):
    write({"main.ts": 'import { RATE } from "./rates";\nconsole.log(RATE);\n'})
    write({"rates.ts": f"export const BASE = 1;\nexport{gap}const RATE = 2;\n"})
    assert run("check").code == 0
