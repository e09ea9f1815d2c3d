import pytest

from aigi_analyzers.source import SCAFFOLD
from inputs.reading import fenced, is_valid, line_of, only

# Each calls `work(`, which must survive and keep its line.
FRAGMENTS = [
    ("python", "    total = work(1)\n    return total"),
    ("python", "    def run(self):\n        work(self)"),
    ("python", "        work(1)\n    done = True\n\ndef other():\n    pass"),
    ("python", "elif ready:\n    work(1)"),
    ("python", "except KeyError:\n    work(1)"),
    ("python", '    case "go":\n        work(1)'),
    ("python", '"a": work(1),\n"b": 2,'),
    ("python", "    size=work(1),\n)"),
    ("python", "    .filter(work(1))\n    .all()"),
    ("python", "def later():\n    # nothing yet\n\nwork(1)"),
    ("python", "def later():\n    …\n\nwork(1)"),
    ("python", "import os\n... (other imports)\nwork(1)"),
    ("python", "options = {'a': work(1), ...}"),
    ("python", "if ready:\n    return work(1)"),
    ("python", "# ... existing code ...\nwork(1)"),
    ("python", ">>> for n in (1, 2):\n...     work(n)\nsome printed text"),
    ("python", "In [1]: work(1)\nOut[1]: <Job 1>"),
    ("python", "%matplotlib inline\n!pip install rich\n%time work(1)"),
    ("js", "async load(id) {\n  return work(id);\n}"),
    ("js", "  const total = work(1);\n  return total;"),
    ("js", "retries: 3,\nonDone: () => work(1),"),
    ("js", "case 1:\n  work(1);\n  break;"),
    ("js", "} else {\n  work(1);\n}"),
    ("js", ".then(() => work(1))\n.catch(report);"),
    ("js", "function run() {\n  ...\n  work(1);\n}"),
    ("js", "function run() {\n  work(1);\n  // rest of the code\n}"),
    ("js", "<Header />\n<Row value={work(1)} />"),
    ("js", "import a from 'a';\n\nrender() {\n  work(a);\n}"),
    ("js", "> work(1)\n{ done: true, at: [Object] }"),
    ("js", "const rows = {{ site.rows | jsonify }};\nwork(rows);"),
    ("ts", "private total: number = work(1);\nget size() { return 1; }"),
]
FAULTS = [
    ("python", "def half(n)\n    return n / 2"),
    ("python", "def half(n):\nreturn n / 2"),
    ("python", "a = max(1, 2\nb = 3"),
    ("python", "a = [1, 2]]"),
    ("python", "a = (1, 2]"),
    ("python", 'import os\nprint "hi"'),
    ("python", "if a:\n    b()\n  c()"),
    ("python", "    a = 1\n      b = 2"),
    ("python", "if a:\n\tb()\n    c()"),
    ("python", "try:\n    a()\nb()"),
    ("python", "a()\nelse:\n    b()"),
    ("python", "a = 'open"),
    ("python", "# ... existing code ...\na = = 1"),
    ("js", "function f() {\n  if (a) {\n    b();\n}"),
    ("js", "function f() {\n  a();\n}\n}"),
    ("js", "fucntion f() {\n  a();\n}"),
    ("js", "const a = { b: 1 c: 2 };"),
    ("js", "const a = {{ b: 1 }};"),
    ("js", "retrun total;"),
]


@pytest.mark.parametrize(("tag", "code"), FRAGMENTS)
def test_a_fragment_is_mended_and_keeps_its_lines(tag, code):
    answer = "Change it so.\n\n" + fenced(code, tag)
    piece = only(answer)
    assert (piece.form, piece.skipped, is_valid(piece)) == ("fragment", None, True)
    assert "work(" in answer.split("\n")[line_of(piece, "work(") - 1]


@pytest.mark.parametrize(("tag", "code"), FAULTS)
def test_a_real_fault_is_never_repaired(tag, code):
    piece = only(fenced(code, tag))
    assert (piece.form, piece.skipped, piece.text) == ("whole", None, code + "\n")
    assert not is_valid(piece)


@pytest.mark.parametrize(
    ("tag", "code"),
    [
        ("python", "class Shape(Protocol):\n    def area(self): ...\nrow = grid[..., 0]"),
        ("python", "# Remaining items go last\n# ...and then we sort\nitems.sort()"),
        ("python", 'HELP = """\n# ... existing code ...\n>>> 1\n"""'),
        ("js", "const all = [...a, ...b];\nclass A {\n  size() {\n    return 1;\n  }\n}"),
    ],
)
def test_whole_code_is_left_alone(tag, code):
    piece = only(fenced(code, tag))
    assert (piece.form, piece.text, piece.elisions) == ("whole", code + "\n", ())


def test_what_is_added_is_named_as_scaffolding_and_comments_stay():
    piece = only(fenced("    # Runs once.\n    def run(self):\n        return 1"))
    assert f"class {SCAFFOLD}:" in piece.text
    assert "# Runs once." in piece.text


def test_an_elision_is_recorded_at_its_line():
    piece = only(fenced("function run() {\n  start();\n  ...\n}", "js"))
    assert [piece.user_line(line) for line in piece.elisions] == [4]


def test_line_numbers_from_a_viewer_are_dropped():
    assert only(fenced("9 | import os\n10 | print(os.name)")).text == "import os\nprint(os.name)\n"


@pytest.mark.parametrize(
    ("tag", "code"),
    [
        ("python", ">>> 1\nout, err = run(command)"),
        ("python", ">>> 1\ndef broken(:\n    run(command)"),
        ("js", "> 1\nexport function go() {\n  run(command);\n}"),
        ("js", "> 1\nShell.run(command);"),
    ],
)
def test_a_prompt_does_not_pass_code_off_as_output(tag, code):
    assert "run(command)" in only(fenced(code, tag)).text
