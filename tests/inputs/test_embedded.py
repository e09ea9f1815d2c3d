import pytest

from inputs.reading import JAVASCRIPT, PYTHON, fenced, is_valid, line_of, prefixed, read, scored


@pytest.mark.parametrize("tag", ["bash", "", "python", "text"])
@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("cat > clear.py <<'END'", "clear.py"),
        ("cat <<END >clear.py", "clear.py"),
        ("python3 - <<END", None),
    ],
)
def test_a_heredoc_is_scored(tag, command, name):
    [piece] = scored(fenced(f"{command}\n{PYTHON}END\necho done", tag))
    assert (piece.name, piece.line, piece.text) == (name, 3, PYTHON)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("python -c 'import os; os.remove(p)'", "import os; os.remove(p)"),
        ('python3 -u -c "print(\\"$HOME\\")"', 'print("$HOME")'),
        ("python -c 'print('\\''a'\\'')'", "print('a')"),
        ('python -c "print($COUNT + 1)"', "print(__fragment__ + 1)"),
        ("node -e 'eval(process.argv[1])'", "eval(process.argv[1])"),
    ],
)
def test_an_argument_is_scored_as_the_shell_would_pass_it(command, code):
    [piece] = scored(fenced(f"cd app\n{command}", "sh"))
    assert (piece.line, piece.text) == (3, code + "\n")


def test_a_script_in_a_page_is_scored_and_the_page_is_listed():
    page = f'<script src="lib.js"></script>\n<script>\n{prefixed(JAVASCRIPT, "  ")}</script>'
    outer, script = read(fenced(page, "html"))
    assert (outer.language, script.text, script.form) == ("html", JAVASCRIPT, "whole")
    assert (script.name, line_of(script, "eval")) == (None, 6)


def test_a_component_names_its_script_language():
    [piece] = scored(fenced('<script setup lang="ts">\nlet n: number = 1\n</script>', "vue"))
    assert piece.language == "typescript"


def test_a_template_tag_does_not_break_a_script():
    [piece] = scored(fenced("<script>\nconst rows = {{ rows | tojson }};\n</script>", "html"))
    assert is_valid(piece)


def test_a_script_that_the_answer_cuts_off_is_truncated():
    [piece] = scored("```html\n<body>\n<script>\nfunction draw() {\n  clear(\n")
    assert piece.truncated


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("html", '<script type="application/json">{"a": 1}</script>'),
        ("html", "<!-- Put it in a <script> element. -->\n<p>Hi</p>"),
        ("cpp", "int mask = 1 <<BITS;\nshow(mask);"),
        ("bash", "cat <<END\nThe build is now complete.\nEND"),
    ],
)
def test_look_alikes_carry_no_code(tag, text):
    assert len(read(fenced(text, tag))) == 1


def test_a_script_in_the_new_side_of_an_edit_is_scored():
    change = "--- a/a.html\n+++ b/a.html\n <script>\n-show(a);\n+eval(a);\n </script>"
    [piece] = scored(fenced(change, "diff"))
    assert (piece.text, piece.form, piece.lines) == ("eval(a);\n", "fragment", (6,))
