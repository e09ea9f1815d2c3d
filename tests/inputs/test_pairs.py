import pytest

from inputs.reading import PYTHON, fenced, only, read

OLD = "def parse(text):\n    return eval(text)\n"
NEW = "def parse(text):\n    return int(text)\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [("**Before:**", "**After:**"), ("Replace this:", "with:"), ("❌", "✅"), ("Old", "Fixed")],
)
def test_only_the_after_counts(before, after):
    old, new = read(f"{before}\n{fenced(OLD)}{after}\n{fenced(NEW)}")
    assert (old.skipped, new.skipped) == ('the "before" of the block at line 8', None)


def test_both_halves_in_one_block():
    piece = only(fenced(f"# Before\n{OLD}\n# After\n{NEW}"))
    assert (piece.text, piece.lines[0]) == (f"# After\n{NEW}", 6)


@pytest.mark.parametrize(
    "rest",
    [
        "",
        f"And this:\n{fenced(NEW)}",
        f"After:\n{fenced(PYTHON)}",
        f"After:\n{fenced(f'note = {OLD!r}')}",
        f"After:\n{fenced('a = 1  # def parse text eval')}",
        f"After:\n{fenced('function parse(text) { return eval(text); }', 'js')}",
    ],
    ids=["no after", "no label", "other code", "in a string", "in a comment", "other language"],
)
def test_the_word_before_hides_nothing(rest):
    assert read(f"Before:\n{fenced(OLD)}{rest}")[0].skipped is None


def test_a_before_that_holds_more_than_its_after_counts():
    assert read(f"Before:\n{fenced(OLD + PYTHON)}After:\n{fenced(NEW)}")[0].skipped is None


def test_another_file_is_no_after():
    answer = f"Before:\n{fenced(OLD, 'python:a.py')}After:\n{fenced(NEW, 'python:b.py')}"
    assert [piece.skipped for piece in read(answer)] == [None, None]


def test_comments_in_one_block_hide_nothing():
    assert "eval" in only(fenced(f"# Before\n{OLD}# After\nready = True")).text
