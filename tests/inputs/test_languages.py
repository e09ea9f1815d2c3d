import pytest

from aigi_scorer.inputs.identify import language_of_path, language_of_shebang
from aigi_scorer.inputs.snippet import Hint
from inputs.reading import JAVASCRIPT, PYTHON, fenced, only, read

FALSE_TAGS = "text bash json yaml output markdown diff java go ruby html vue mermaid xyz".split()


@pytest.mark.parametrize("tag", ["", "python", "js", *FALSE_TAGS])
@pytest.mark.parametrize(("code", "language"), [(PYTHON, "python"), (JAVASCRIPT, "javascript")])
def test_content_outranks_the_tag(tag, code, language):
    piece = only(fenced(code, tag))
    assert (piece.language, piece.skipped, piece.text) == (language, None, code)


@pytest.mark.parametrize("tag", ["", "text", "json", "bash", "rust", "xyz"])
def test_plain_calls_are_not_hidden_by_a_tag(tag):
    assert only(fenced("rows = db.query(sql + name)\nshow(rows)", tag)).language == "python"


@pytest.mark.parametrize("tag", ["ruby", "go"])
@pytest.mark.parametrize(
    ("code", "language"),
    [
        ("for name in names:\n    remove(name)", "python"),
        ("rows = db.query(sql, timeout=5)", "python"),
        ("sizes = [size(row) for row in rows]", "python"),
        ("limit = high if fast else low", "python"),
        ("origin = (0, 0)", "python"),
        ("let total = sum(rows);", "javascript"),
    ],
)
def test_a_tag_falls_to_what_its_language_has_no_place_for(tag, code, language):
    assert only(fenced(code, tag)).language == language


@pytest.mark.parametrize(
    ("tag", "code"),
    [
        ("ruby", "# Sort them\nnames = ['al', 'bo']\nprint(names.sort)"),
        ("ruby", 'log("retry(limit=3) if slow else stop") # origin = (0, 0)'),
        ("ruby", "total = rows.sum { |row| row.len(unit=1) }"),
        ("ruby", "both = ([1, 2] + rest)"),
        ("go", "rows = append(rows, len(name))"),
        ("go", "counts['a'] = index(text, '\\n', '#')"),
        ("go", "run(`ls # all`) // it's 'quick'"),
        ("go", "var limit = max(a, b)"),
        ("go", "data = []byte(text)"),
    ],
)
def test_real_ruby_and_go_keep_their_tags(tag, code):
    assert only(fenced(code, tag)).language == tag


@pytest.mark.parametrize("tag", ["bash", "sh"])
@pytest.mark.parametrize(
    "code",
    [
        "build() { make; }",
        "build() {\n  make\n}\nbuild",
        "build()\n{\n  make\n}",
        "build() ( make )",
        "function build() {\n  make;\n}",
        "function build {\n  let count=count+1\n  return 0;\n}",
    ],
)
def test_a_shell_function_keeps_its_tag(tag, code):
    piece = only(fenced(code, tag))
    assert (piece.language, piece.form) == ("shell", "whole")


@pytest.mark.parametrize(
    ("code", "language"),
    [
        ("function run() {\n  return eval(text);\n}", "javascript"),
        ("function run() {\n  const rows = db.query(sql + name);\n}", "javascript"),
        ("function run() {\n  db.query(sql + name);\n}", "javascript"),
        ("setup()\nrun()", "python"),
        ("setup()\n(run(text))", "python"),
    ],
)
def test_what_no_shell_could_run_is_not_hidden_by_a_function(code, language):
    assert only(fenced(code, "bash")).language == language


@pytest.mark.parametrize("tag", ["", "text", "json", "bash"])
def test_a_constant_is_not_hidden_by_a_tag(tag):
    assert only(fenced('ADMIN_NAME = "root"', tag)).language == "python"


@pytest.mark.parametrize(("end", "language"), [("", "python"), (";", "java")])
def test_the_prose_names_a_language_only_if_the_code_could_be_in_it(end, language):
    assert only("In Java:\n" + fenced(f"rows = db.query(name){end}", "")).language == language


@pytest.mark.parametrize("tag", ["ruby", "lua"])
def test_a_tag_that_nothing_backs_hides_no_call(tag):
    code = "rows = store.fetch(query + name)"
    assert read(fenced(code, tag))[0].language == "python"
    assert read(f"In {tag.title()}:\n" + fenced(code, tag))[0].language == tag


@pytest.mark.parametrize(
    ("tag", "code"), [("ruby", "user = User.find(id)"), ("lua", "vim.keymap.set(mode, key, act)")]
)
def test_a_small_habit_backs_a_tag(tag, code):
    assert read(fenced(code, tag))[0].language == tag


@pytest.mark.parametrize(("caption", "language"), [("", "python"), ("In Ruby:\n", "ruby")])
def test_a_block_that_could_be_either_follows_the_python_before_it(caption, language):
    pieces = read(fenced(PYTHON, "ruby") + caption + fenced("size = clear(folder)", "ruby"))
    assert [piece.language for piece in pieces] == ["python", language]


def test_a_line_too_long_to_parse_is_still_code():
    assert only(fenced("a + " * 5_000 + "eval(text)")).language == "python"


def test_a_file_name_hides_nothing():
    assert only("notes.txt\n" + fenced(PYTHON, "")).language == "python"


@pytest.mark.parametrize("tag", ["", "python"])
def test_a_fault_does_not_turn_code_into_output(tag):
    piece = only(fenced(PYTHON.replace("):", ")"), tag))
    assert (piece.language, piece.skipped) == ("python", None)


@pytest.mark.parametrize(
    ("tag", "code", "language"),
    [
        ("", 'package main\n\nfunc main() {\n\tfmt.Println("hi")\n}', "go"),
        ("", '#include <stdio.h>\nint main(void) {\n  printf("hi");\n}', "c"),
        ("", "SELECT name\nFROM users;", "sql"),
        ("python", "pip install requests", "shell"),
        ("js", "function half(n: number): number {\n  return n / 2;\n}", "typescript"),
        ("lua", 'print("hi")', "lua"),
        ("r", 'plot(x, main="Sales")\nprint(x)', "r"),
        ("csharp", "var open = items.Where(item => item.Open);", "csharp"),
        ("nim", 'echo "hi"', "nim"),
    ],
)
def test_other_languages_are_named_and_not_skipped(tag, code, language):
    piece = only(fenced(code, tag))
    assert (piece.language, piece.skipped) == (language, None)


@pytest.mark.parametrize(
    ("tag", "text", "reason"),
    [
        ("", '{"open": true}', "data (json)"),
        ("", "name: build\non: push", "data (yaml)"),
        ("", "[tool.demo]\nlevel = 3", "data (toml)"),
        ("python", 'Traceback (most recent call last):\n  File "a.py", line 1\nKeyError: 3', "log"),
        ("python", "[[1 2]\n [3 4]]", "output"),
        ("", "This is what the page will say.", "prose"),
        ("", "apples\npears", "no sign of a programming language"),
        ("python", "", "empty"),
    ],
)
def test_what_is_not_code_is_skipped_with_the_reason(tag, text, reason):
    assert reason in only(fenced(text, tag)).skipped


def test_every_hint_is_recorded():
    answer = "In Ruby, `clear.js`:\n" + fenced(f"#!/usr/bin/env python3\n{PYTHON}", "go:clear.js")
    assert set(only(answer).hints) == {
        Hint("content", "python"),
        Hint("shebang", "python"),
        Hint("path", "javascript"),
        Hint("tag", "go"),
        Hint("prose", "ruby"),
    }


@pytest.mark.parametrize(
    ("path", "language"),
    [
        ("src\\App.TSX", "typescript"),
        ("Dockerfile.dev", "dockerfile"),
        ("py", None),
        ("a.xyz", None),
    ],
)
def test_language_of_path(path, language):
    assert language_of_path(path) == language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("#!/usr/bin/env -S python3.12 -u\n", "python"),
        ("#!/bin/sh\nnode a", "shell"),
        ("# sh", None),
    ],
)
def test_language_of_shebang(text, language):
    assert language_of_shebang(text) == language
