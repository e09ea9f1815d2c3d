"""Commands that start a function or a script by its name."""

import posixpath

from aigi_analyzers.test_reach.interpreter.operations.variables import read
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure, Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Foreign,
    Unknown,
    Value,
)
from aigi_analyzers.test_reach.summary import Slot

_ARGUMENTS = (
    *[Slot(f"${n}", (), "position", False) for n in range(1, 10)],
    Slot("$@", (), "rest", False),
)


def start_program(run: Run, idiom: str, _: Foreign, made: Foreign) -> Value:
    """A command that starts the function or the script which its first word names."""
    words = [*made.arguments]
    if idiom != "run" or not words:
        return ABSENT
    if isinstance(words[0], str):
        words[:1] = words[0].split() or [""]
    first = words[0].outline if isinstance(words[0], Unknown) else words[0]
    if not isinstance(first, str):
        return UNKNOWN
    # The test goes on whatever the status, and judges that itself.
    with run.stopping_errors(is_hoped_for=False):
        return run.call(read(run, first, run.stack[-1]), *words[1:])


def script_at(run: Run, path: str) -> Closure | None:
    """A file that is run as a program is a function whose body is its top level."""
    stem, suffix = posixpath.splitext(posixpath.basename(path))
    file = run.files.named(stem) if suffix or "/" in path else None
    units = run.files.members[file.sources[0]].facts.units if file else ()
    if not (file and units) or any(each.place == (file.sources[0], 0) for each in run.stack):
        return None
    home = Frame(file, (file.sources[0], 0), file.cells, {})
    outline = units[0].paths.outline
    return Closure(units[0].name, home.place, outline._replace(parameters=_ARGUMENTS), home)
