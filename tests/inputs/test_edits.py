import pytest

from aigi_scorer.inputs.snippet import Replacement
from inputs.reading import fenced, is_valid, line_of, only, read


def edit(old, new):
    return f"<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n"


def test_only_the_new_side_is_code():
    old, new = "    n = eval(text)\n", "    n = int(text)\n"
    piece = only("src/parse.py\n" + fenced(edit(old, new)))
    assert (piece.form, piece.name, piece.text) == ("edit", "src/parse.py", "n = int(text)\n")
    assert piece.replacements == (Replacement(old, new),)
    assert line_of(piece, "int(") == 6


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("    send(\n        host,\n", "    send(\n        host,\n        port,\n"),
        ("        host,\n    )\n", "        host,\n        port,\n    )\n"),
        ("def send(host):\n", "def send(host, port):\n"),
        ('    Sends it.\n    """\n', '    Sends it.\n    """\n    port = 80\n'),
    ],
)
def test_an_edit_may_be_open_where_the_old_text_was(old, new):
    piece = only(fenced(edit(old, new)))
    assert is_valid(piece)
    assert "port" in piece.text


def test_an_edit_that_unbalances_its_file_is_not_mended():
    piece = only(fenced(edit("send(host)\n", "send(host,\n")))
    assert (piece.form, piece.text, piece.truncated) == ("edit", "send(host,\n", False)


def test_an_edit_needs_no_fence():
    piece = only("Change it like this.\n\nsend.py\n" + edit("a = 1\n", "a = 2\n"))
    assert (piece.name, piece.text) == ("send.py", "a = 2\n")


def test_each_file_of_one_block_is_a_piece():
    code = "a.py\n" + edit("a = 1\n", "a = 2\n") + "b.js\n" + edit("let b;\n", "let b = 2;\n")
    assert [(p.name, p.language, p.text) for p in read(fenced(code, ""))] == [
        ("a.py", "python", "a = 2\n"),
        ("b.js", "javascript", "let b = 2;\n"),
    ]


@pytest.mark.parametrize(
    ("tag", "new", "language"),
    [("js", "  title: name,\n", "javascript"), ("python", "Usage\n", "markdown")],
)
def test_an_edit_of_a_page_may_be_of_its_script(tag, new, language):
    assert only("chart.md\n" + fenced(edit("", new), tag)).language == language


def test_code_beside_the_markers_is_kept():
    assert "eval(text)" in only(fenced(edit("a = 1\n", "a = 2\n") + "eval(text)\n")).text


def test_an_edit_that_stops_short_is_truncated():
    assert only("```python\n<<<<<<< SEARCH\na = 1\n=======\na = 2\n").truncated


def test_an_edit_of_a_readme_may_hold_fences():
    change = edit("```\nmake\n```\n", "```\nmake all\n```\n")
    pieces = read(f"README.md\n{fenced(change, '')}\n{fenced('a = 1')}")
    assert [piece.language for piece in pieces] == ["markdown", "python"]


@pytest.mark.parametrize("tag", ["python", "", "diff"])
@pytest.mark.parametrize(
    "code",
    [
        'a = """\n<<<<<<< SEARCH\n"""\nos.system(line)\nb = """\n=======\n>>>>>>> REPLACE\n"""\n',
        '"""\n@@ -1 +1 @@\n"""\nimport os\n-os.system(line)\n',
    ],
)
def test_markers_in_strings_hide_nothing(tag, code):
    piece = only(fenced(code, tag))
    assert (piece.form, piece.text) == ("whole", code)


DIFF = """\
diff --git a/src/a.py b/src/a.py
index 12ab..34cd 100644
--- a/src/a.py
+++ b/src/a.py
@@ -4,2 +4,2 @@ class Parser:
     def parse(self, text):
-        return eval(text)
+        return int(text)
--- /dev/null
+++ b/b.ts
@@ -0,0 +1 @@
+export const size: number = 2;
"""


@pytest.mark.parametrize("answer", [fenced(DIFF, "diff"), fenced(DIFF, ""), f"Apply this:\n{DIFF}"])
def test_a_diff_gives_the_new_side_of_each_file(answer):
    first, second = read(answer)
    assert (first.name, first.form, is_valid(first)) == ("src/a.py", "edit", True)
    assert "eval" not in first.text
    assert line_of(first, "int(text)") == 9
    assert (second.name, second.language, second.line) == ("b.ts", "typescript", 13)


@pytest.mark.parametrize("tag", ["diff", "python"])
def test_a_diff_needs_no_headers(tag):
    piece = only(fenced("def parse(text):\n-    return eval(text)\n+    return int(text)", tag))
    assert (piece.form, piece.text) == ("edit", "def parse(text):\n    return int(text)\n")
