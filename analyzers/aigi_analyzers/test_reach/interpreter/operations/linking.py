"""Names that a file takes from its packages, and classes whose methods stand in several files."""

from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import File
from aigi_analyzers.test_reach.interpreter.state.values import ABSENT, Class, Key, Value


def linked(run: Run, dotted: str) -> Value:
    """What a dotted name stands for in the code that is running, or `ABSENT`."""
    if not (run.files.is_packaged and run.stack):
        return ABSENT
    name = dotted.rpartition(".")[2]
    for file in run.files.linked(run.stack[-1].place[0], dotted):
        if (found := run.files.loaded(file).cells.get(name, ABSENT)) is not ABSENT:
            return found
    return ABSENT


def join_parts(run: Run, file: File, source: int) -> None:
    """Give each class the methods and fields that other files add to it, and the reverse."""
    for name, own in list(file.definitions.get(source, {}).items()):
        for other in run.files.linked(source, name) if isinstance(own, Class) else ():
            part = run.files.loaded(other).cells.get(name)
            if isinstance(part, Class) and part is not own:
                _share(own, part)
                _share(part, own)


def _share(giver: Class, taker: Class) -> None:
    settings = (*taker.cells.get(Key.FACTORY, ()), *giver.cells.get(Key.FACTORY, ()))
    for name, value in giver.cells.items():
        taker.cells.setdefault(name, value)
    taker.cells[Key.FACTORY] = tuple(dict.fromkeys(settings))
    taker.line += [each for each in giver.line[1:] if each not in taker.line]
    taker.fields = taker.fields or giver.fields
