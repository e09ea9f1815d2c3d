import pytest

from aigi_scorer.inputs.mentions import Mention, mentioned_files
from inputs.reading import fenced


@pytest.mark.parametrize(
    ("text", "path", "lines"),
    [
        ("[it](src/a.py)", "src/a.py", None),
        ("[it](./src/a.py:12)", "src/a.py", (12, 12)),
        ("[it](src/a.py:0)", "src/a.py", None),
        ("[it](src/a.py:3,9)", "src/a.py", (3, 9)),
        ("[it](src/a.py#L3-L9)", "src/a.py", (3, 9)),
        ("[`a.py:12-30`](src/a.py)", "src/a.py", (12, 30)),
        ("[it](my%20app/a.py)", "my app/a.py", None),
        ("[it](<my app/a.py>)", "my app/a.py", None),
        ("[it]: src/a.py", "src/a.py", None),
        ("[it](app/(shop)/[id]/page.tsx)", "app/(shop)/[id]/page.tsx", None),
        ("[it](../../outside.py)", "../../outside.py", None),
        ("See src\\a.py:4.", "src/a.py", (4, 4)),
        ("See `src/a.py`, lines 58\u201370.", "src/a.py", (58, 70)),
        ("On line 7 of `a.py`.", "a.py", (7, 7)),
        ("Run `python tools/año.py --all`.", "tools/año.py", None),
    ],
)
def test_forms_of_a_mention(text, path, lines):
    assert [(found.path, found.lines) for found in mentioned_files(text)] == [(path, lines)]


@pytest.mark.parametrize(
    "text",
    [
        "[docs](https://example.com/a.py) or https://example.com/b.js",
        "[above](#usage) or [mail](mailto:a@example.com)",
        "Node.js has console.log and `process.env`, and reads .js files.",
        "[it](a%00.py)",
        fenced("open('a.py')"),
    ],
)
def test_look_alikes_are_no_files(text):
    assert mentioned_files(text) == []


def test_a_mention_knows_its_line_and_whether_it_is_a_link():
    assert mentioned_files("Changed:\n- [a](a.py)\n- `b.py`\n") == [
        Mention("a.py", None, 2, is_link=True),
        Mention("b.py", None, 3, is_link=False),
    ]
