"""What an import binds."""

import posixpath
from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.operations.members import find, member
from aigi_analyzers.test_reach.interpreter.state.run import Run, Steps
from aigi_analyzers.test_reach.interpreter.state.scopes import File, Frame
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    UNKNOWN,
    Foreign,
    Table,
    Value,
)
from aigi_analyzers.test_reach.summary import Sketch


def _import(run: Run, sketch: Sketch, frame: Frame) -> Value:
    _, module, members, aliases, default = sketch
    if run.files.is_packaged:
        return _take_in(run, module, aliases, frame)
    targets = [run.files.loaded(e) for e in run.files.imported(frame.place[0], module, members)]
    for local, dotted in aliases:
        if local == "*":
            _open(frame.file, targets)
        else:
            value = _bound_by(
                run, module, dotted, targets, frame, local if local == default else ""
            )
            run.put(frame.cells, local, value)
    if not aliases and frame.parent is None:
        _open(frame.file, targets)
    return _exports(run, targets[0]) if targets else _stand_in(run, module)


def _bound_by(
    run: Run, module: str, dotted: str, targets: list[File], frame: Frame, default: str
) -> Value:
    """`default` is the local name, if that takes the module's default export."""
    name = dotted[len(module) :].lstrip(".")
    if targets and (name or dotted == module):
        return _imported(run, targets, name, bool(default))
    return _unresolved(run, dotted, name or default, frame)


def _open(file: File, targets: list[File]) -> None:
    file.everything_from += [each for each in targets if each not in file.everything_from]


def _take_in(run: Run, module: str, aliases: Sequence[tuple[str, str]], frame: Frame) -> Value:
    """Names are looked up when they are used. Only a script runs as it is taken in."""
    frame.file.aliases.update(aliases)
    if run.semantics.runs_commands:
        scripts = run.files.imported(frame.place[0], module, ())
        _open(frame.file, [run.files.loaded(each) for each in scripts])
    return UNKNOWN


def _imported(run: Run, targets: list[File], name: str, is_default: bool) -> Value:
    if not name:
        exports = _exports(run, targets[0])
        return targets[0].cells.get("default", exports) if is_default else exports
    for target in targets:
        if (found := find(run, _exports(run, target), name)) is not ABSENT:
            return found
    for target in targets:
        if target.dotted.rpartition(".")[2] == name:
            return target
    return UNKNOWN


def _exports(run: Run, file: File) -> Value:
    if run.semantics.exports:
        holder, name = run.semantics.exports
        exports = member(run, file.cells.get(holder, UNKNOWN), name)
        if not (exports is UNKNOWN or (isinstance(exports, Table) and not exports.entries())):
            return exports
    return file


def _unresolved(run: Run, dotted: str, name: str, frame: Frame) -> Value:
    """A test may import from a file whose name the answer never gave."""
    definer = run.files.definer(name, frame.file) if run.files.is_loose(frame.place[0]) else None
    if definer and run.files.may_be(definer, dotted):
        return run.files.loaded(definer).cells.get(name, UNKNOWN)
    if (found := run.given_for(dotted)) is not ABSENT:
        return found
    return Foreign(dotted) if name else _stand_in(run, dotted)


def _stand_in(run: Run, module: str) -> Value:
    file = None if run.knowledge.naming.imports_are_paths else run.files.named(module)
    # `import a.b` binds `a`, unless that is only the last step of some other file's name.
    index = run.knowledge.naming.index_file
    if file and posixpath.basename(run.files.path_of(file)).startswith(index):
        return run.files.loaded(file)
    return Foreign(module)


STEPS: Steps = {"import": _import}
