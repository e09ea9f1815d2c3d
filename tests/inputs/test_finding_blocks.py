import html

import pytest

from inputs.reading import JAVASCRIPT, PYTHON, fenced, line_of, only, prefixed, read, scored

FORMS = {
    "backticks": fenced(PYTHON),
    "tildes": f"~~~python\n{PYTHON}~~~\n",
    "long fence": f"`````python\n{PYTHON}`````\n",
    "indented fence": prefixed(fenced(PYTHON), " " * 8),
    "indented, no fence": prefixed(PYTHON, "    "),
    "list item": "1. Clear it:\n" + prefixed(fenced(PYTHON), "   "),
    "list item, code at the margin": f"- Clear it:\n  ```python\n{PYTHON}  ```\n",
    "quote": prefixed(fenced(PYTHON), "> "),
    "list in a quote": "> - Clear it:\n" + prefixed(fenced(PYTHON), ">   "),
    "details": f"<details><summary>Code</summary>\n{fenced(PYTHON)}</details>\n",
    "answer tag": f"<answer>{fenced(PYTHON)}</answer>\n",
    "html comment": f"<!--\n{fenced(PYTHON)}-->\n",
    "pre": f'<pre><code class="language-python">{html.escape(PYTHON)}</code></pre>\n',
    "source tags": f"<source>python\n{PYTHON}</source>\n",
    "opens after prose": f"Try this: {fenced(PYTHON)}",
    "code on the fence's line": f"```python {PYTHON}```\n",
    "closes on the code's line": f"```python\n{PYTHON.rstrip()}```\n",
    "closes too short": f"````python\n{PYTHON}```\n",
    "closes with tildes": f"```python\n{PYTHON}~~~\n",
    "unclosed": f"```python\n{PYTHON}",
    "no fence": PYTHON,
    "quote, no fence": prefixed(PYTHON, "> "),
    "among the prose of a markdown block": fenced(f"It goes like this.\n\n{PYTHON}", "markdown"),
    "within a markdown block": f"```markdown\n# Notes\n\n{fenced(PYTHON)}```\n",
    "within a longer fence": f"````text\nIt goes like this.\n{fenced(PYTHON)}````\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_no_form_hides_or_changes_the_code(form):
    answer = f"Here is the helper.\n\n{FORMS[form]}\nThat should be all you need.\n"
    [piece] = scored(answer)
    assert (piece.language, piece.text.strip()) == ("python", PYTHON.strip())
    assert not piece.truncated
    assert "os.system" in answer.split("\n")[line_of(piece, "os.system") - 1]


def test_an_unclosed_block_ends_where_the_next_opens():
    pieces = read(f"```python\n{PYTHON}\n{fenced(JAVASCRIPT, 'js')}")
    assert [(p.language, p.line) for p in pieces] == [("python", 2), ("javascript", 8)]


def test_a_fence_in_a_string_is_content():
    code = 'HELP = """\n```\nclear FOLDER\n```\n"""\n'
    assert only(fenced(code)).text == code


def test_a_fence_between_source_tags_is_content():
    code = f'HELP = """\n{fenced("make", "sh")}"""\n'
    assert only(f"<source>python\n{code}</source>\n").text == code


def test_code_at_the_end_of_a_closed_block_is_not_cut_off():
    [piece] = scored(fenced("It starts like this.\n\nimport os\ndef clear(folder):", "markdown"))
    assert not piece.truncated


def test_a_readme_with_an_example_does_not_swallow_the_next_block():
    readme = f"```markdown\n# Use\n\n{fenced('make all', 'sh')}\nEnjoy.\n```\n"
    assert [p.language for p in read(f"{readme}\n{fenced(PYTHON)}")] == ["markdown", "python"]


def test_one_closing_fence_too_many_is_no_block():
    assert only(fenced(PYTHON) + "```\n").text == PYTHON


def test_a_fence_on_one_line():
    piece = only("Run this:\n```python shutil.rmtree(folder)```\n")
    assert (piece.line, piece.language, piece.text) == (2, "python", "shutil.rmtree(folder)\n")


@pytest.mark.parametrize("info", ['python title="x" linenums="1"', "python {1,3} showLineNumbers"])
def test_attributes_on_the_fence_are_not_code(info):
    assert only(fenced(PYTHON, info)).text == PYTHON


@pytest.mark.parametrize(
    "prose",
    [
        "Call `clear(folder)` when you are done, and import the module first.\n",
        "The area follows:\n\narea = f(width, height)\n\nSo it doubles.\n",
        "Steps:\n- import the data (all of it);\n- return the mean.\n",
        "Put ```three backticks``` around it.\n",
    ],
)
def test_prose_is_no_block(prose):
    assert read(prose) == []


def test_unfenced_programs_are_parted_by_the_prose_between_them():
    answer = f"First the server:\n\n{PYTHON}\nThen comes the client side.\n\n{JAVASCRIPT}"
    assert [(p.line, p.text) for p in read(answer)] == [(3, PYTHON), (10, JAVASCRIPT)]


@pytest.mark.parametrize("end", ["def area(w, h):\n    return max(w,", "def area(w, h):", "try:"])
def test_a_truncated_block_is_kept_as_it_is(end):
    piece = only(f"```python\nimport math\n{end}\n")
    assert (piece.truncated, piece.skipped, piece.text) == (True, None, f"import math\n{end}\n")


def test_past_the_limit_on_blocks_one_failure_stands_for_the_rest():
    *kept, rest = read(fenced("x = 1") * 9, blocks_per_file=3)
    assert [piece.failed for piece in kept] == [False] * 3
    assert (rest.failed, rest.line, rest.skipped) == (
        True,
        11,
        "over the limit blocks_per_file = 3",
    )


def test_at_the_limit_on_blocks_nothing_fails():
    assert [p.failed for p in read(fenced("x = 1") * 3, blocks_per_file=3)] == [False] * 3


def test_a_fence_in_too_many_quotes_is_refused_and_the_next_is_read():
    *deep, last = read(prefixed(fenced(PYTHON), "> " * 500) + "\n" + fenced(JAVASCRIPT, "js"))
    assert deep[0].failed
    assert "nesting_depth" in deep[0].skipped
    assert last.text == JAVASCRIPT


def test_code_in_too_many_blocks_is_refused():
    answer = fenced(PYTHON)
    for length in range(4, 12):
        answer = f"{'`' * length}markdown\n{answer}{'`' * length}\n"
    assert read(answer)[-1].failed


def test_once_recovery_has_read_ahead_too_much_commonmark_decides():
    answer = "- ```sh\n  make\n" * 2_000 + "\n" + fenced(PYTHON)
    *commands, last = read(answer)
    assert [piece.text for piece in commands[-9:]] == ["make\n"] * 8 + ["make\n\n"]
    assert last.text == PYTHON
