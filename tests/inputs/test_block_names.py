import pytest

from inputs.reading import PYTHON, fenced, only


@pytest.mark.parametrize(
    "info",
    [
        "python:src/clear.py",
        "python src/clear.py",
        "src/clear.py",
        "12:30:src/clear.py",
        'python title="src/clear.py"',
        "python filename=src/clear.py",
        "{.python title='src/clear.py'}",
    ],
)
def test_name_in_the_info_string(info):
    piece = only(fenced(PYTHON, info))
    assert (piece.name, piece.language) == ("src/clear.py", "python")


@pytest.mark.parametrize(
    "above",
    [
        "src/clear.py",
        "src\\clear.py",
        "`./src/clear.py`:\n",
        "**File: src/clear.py**",
        "### 2. src/clear.py (new)",
        "Unlike `README.md`, the file `src/clear.py` needs a change:",
    ],
)
def test_name_above_the_block(above):
    assert only(f"{above}\n{fenced(PYTHON)}").name == "src/clear.py"


@pytest.mark.parametrize("comment", ["# src/clear.py", "# File: src/clear.py"])
def test_name_in_the_first_comment(comment):
    assert only(fenced(f"{comment}\n{PYTHON}")).name == "src/clear.py"


def test_a_name_may_hold_spaces_and_accents():
    assert only(f"`my app/café.py`\n{fenced(PYTHON)}").name == "my app/café.py"


@pytest.mark.parametrize(
    ("above", "tag", "code"),
    [
        ("Both `a.py` and `b.py` need this:", "python", PYTHON),
        ("With Node.js:", "js", "console.log(1);"),
        ("Use console.log", "js", "console.log(1);"),
        ("### clear.py", "bash", "pytest -q"),
    ],
)
def test_no_name_is_guessed(above, tag, code):
    assert only(f"{above}\n{fenced(code, tag)}").name is None
