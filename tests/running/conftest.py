import os
import signal
import subprocess
import sys

import pytest

from samples import FIXTURES, INJECTS, SLOW, SWALLOWS, block

PARITY = FIXTURES / "projects" / "parity"
FILLER = "".join(f"# Line {number} of a long licence.\n" for number in range(900))


@pytest.fixture
def files():
    """Every language, faults across files, a test, an answer, and text enough for two workers."""
    return {
        "app/users.py": INJECTS + FILLER,
        "app/rows.py": SLOW + FILLER,
        "app/shell.py": "import os\n\ndef launch(command):\n    os.system(command)\n",
        "app/main.py": "from app.shell import launch\n\nlaunch(input())\nlaunch()\n",
        "app/odd.py": "print(b'\\xff', 2j, ..., 1e999, -0.0, 10**30, '\\ud800')\n",
        "app/broken.py": "def f(:\n",
        "tests/test_rows.py": "from app.rows import unique\n\ndef test():\n assert unique([1])\n",
        "answer.md": block(SWALLOWS) + block("print(parse('1'))\n"),
        "requirements.txt": "flask==3.0\n",
        **{f"parity/{path.name}": path.read_bytes() for path in PARITY.iterdir() if path.is_file()},
    }


@pytest.fixture
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("scratch")


@pytest.fixture
def start(tmp_path, scratch):
    """Start the real command, in a session and with a temporary folder of its own."""
    started = []
    # A job in the background ignores Ctrl-C, and the command would inherit that.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)

    def start(*words, through=(), env=(), **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [*through, sys.executable, "-m", "aigi_scorer", *map(str, words)],
            cwd=tmp_path,
            env={**os.environ, "TMPDIR": str(scratch), **dict(env)},
            start_new_session=True,
            **pipes | options,
        )
        started.append(process)
        return process

    yield start
    signal.signal(signal.SIGINT, before)
    for process in started:
        process.kill()
        process.wait()
