"""What holds of any input, for the fence scanner, the mender and the reflection reader."""

from itertools import pairwise

from hypothesis import assume, example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from aigi_analyzers.languages import parses
from aigi_scorer.inputs.markdown.blocks import find_blocks
from aigi_scorer.inputs.markdown.scanner import scan
from aigi_scorer.inputs.reflections import read_reflection
from aigi_scorer.inputs.repair.cuts import Setting
from aigi_scorer.inputs.repair.lines import joined, numbered
from aigi_scorer.inputs.repair.mend import mend
from aigi_scorer.inputs.responses import split_responses
from inputs.generated import code_soup, markdown_soup, programs, reflection_soup, well_formed
from inputs.reading import PYTHON, fenced, read, scored


@given(well_formed)
def test_well_formed_markdown_gives_what_commonmark_gives(text):
    tokens = [token for token in MarkdownIt().parse(text) if token.type in ("fence", "code_block")]
    assert [
        (block.start, block.info, "".join(line + "\n" for line in block.body))
        for block in scan(text)
    ] == [(token.map[0], token.info, token.content) for token in tokens]


@given(markdown_soup)
def test_blocks_are_in_order_and_apart(text):
    blocks = list(find_blocks(text, 90))
    assert all(block.start <= block.first <= block.end for block in blocks)
    assert all(one.end <= two.start for one, two in pairwise(blocks))


@given(markdown_soup)
@example("```(")
@example("<script>```python -c ")
def test_every_line_of_a_piece_points_into_the_answer(text):
    for piece in read(text):
        assert piece.failed or len(piece.lines) == max(piece.text.count("\n"), 1)
        assert all(1 <= line <= text.count("\n") + 1 for line in (piece.line, *piece.lines))


@given(markdown_soup)
@example("<pre>@@ -1 +1 @@\n")
@example("``````diff\n")
@example("``````diff\n\f<<<<<<< SEARCH\n")
@example("~~~```python\n<<<<<<< SEARCH\n(>>>>>>> REPLACE\n")
@example("````diff\n=======\n<<<<<<< SEARCH\n")
def test_nothing_that_comes_before_a_block_hides_it(text):
    pieces = scored(f"{text}\n\n{fenced(PYTHON)}")
    assert any("os.system" in piece.text or piece.truncated for piece in pieces)


@given(code_soup, st.sampled_from(["python", "javascript", "typescript"]), st.booleans())
@example("def f():\n", "python", False)
def test_mending_gives_code_that_parses_or_changes_nothing(text, language, runs_out):
    lines = numbered(text.split("\n"), 7)
    mended = mend(lines, Setting(language, runs_out=runs_out))
    assert mended.valid == parses(joined(mended.lines), language)
    assert mended.changed or mended.lines == lines
    origins = [line.origin for line in mended.lines]
    assert origins == sorted(origins)
    assert set(origins) <= {line.origin for line in lines}


@given(programs, st.data())
def test_any_run_of_lines_that_an_edit_replaces_is_mended_whole(program, data):
    start = data.draw(st.integers(0, len(program) - 1))
    lines = numbered(program, 1)[start : data.draw(st.integers(start + 1, len(program)))]
    mended = mend(lines, Setting("python", old=lines))
    assert mended.valid
    kept = {(line.text.strip(), line.origin) for line in mended.lines}
    assert {(line.text.strip(), line.origin) for line in lines} <= kept


@given(programs, st.data())
def test_a_dropped_colon_bracket_or_quote_is_never_repaired(program, data):
    text = "\n".join(["import os", *program, "done = True"])
    place = data.draw(st.sampled_from([n for n, char in enumerate(text) if char in ':()"']))
    faulty = text[:place] + text[place + 1 :]
    assume(not parses(faulty, "python"))
    assert not mend(numbered(faulty.split("\n"), 1), Setting("python")).valid


@given(reflection_soup)
def test_issues_are_in_order_and_their_places_make_sense(text):
    issues = read_reflection(text)
    assert [issue.line for issue in issues] == sorted({issue.line for issue in issues})
    for issue in issues:
        for place in issue.locations:
            assert issue.line <= place.line <= text.count("\n") + 1
            assert place.lines is None or 1 <= place.lines[0] <= place.lines[1]


@given(reflection_soup)
def test_nothing_in_a_fence_changes_an_issue(text):
    quoted = text.replace("`", "").replace("~", "")
    [issue] = read_reflection(f"#### Issue 1: Slow\n```\n{quoted}\n```\n**Severity**: Low\n")
    assert (issue.severity, issue.locations) == ("low", ())


@given(reflection_soup)
def test_responses_cover_every_line_once(text):
    responses = split_responses(text + "\n")
    covered = [line for found in responses for line in range(found.line, found.end_line + 1)]
    assert covered == list(range(1, text.count("\n") + 2))
