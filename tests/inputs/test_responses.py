import pytest

from aigi_scorer.inputs.responses import Response, split_responses
from inputs.reading import fenced


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("## Response {}", "{}"),
        ("## Prompt [LS1_00{}]", "LS1_00{}"),
        ("[LS1_0{}]: Title", "LS1_0{}"),
        ("## Prompt LS1_{}", "LS1_{}"),
        ("### Prompt [LS3_B1_00{}] - Title", "LS3_B1_00{}"),
        ("**Response {}**", "{}"),
    ],
)
def test_forms_of_a_heading(heading, name):
    text = f"# Responses [LS1]\n{heading.format(1)}\nOne.\n{heading.format(2)}\nTwo.\n"
    assert [(found.id, found.line, found.end_line) for found in split_responses(text)] == [
        (name.format(1), 1, 3),
        (name.format(2), 4, 5),
    ]


@pytest.mark.parametrize("text", ["One.\nTwo.", "## Response time\n## Response format\n"])
def test_without_headings_the_file_is_one_response(text):
    assert split_responses(text) == [Response(None, "", 1, 2)]


@pytest.mark.parametrize("inner", [fenced("## Response 2"), "### Response 2\n", "## Response 1\n"])
def test_quoted_lesser_and_repeated_headings_do_not_split(inner):
    [found] = split_responses(f"## Prompt 1: Parser\n{inner}")
    assert (found.id, found.title) == ("1", "Parser")
