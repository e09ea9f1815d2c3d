"""A file, socket or connection is opened and never closed."""

from collections.abc import Iterator, Sequence

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, charged_if, rule
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.types import container_of
from aigi_analyzers.semantic.waits import is_served
from aigi_analyzers.semantic.workload import is_chore


@rule(
    "performance",
    "resource_usage",
    "medium",
    fix="Open it in a `with` block, or close it in `finally`.",
    presumes="it is opened often in a program that runs for long",
)
def unclosed_resource(code: Code) -> Iterator[Fault]:
    """A file, socket or connection is opened and never closed.

    A long-running program runs out of them, and written data may never reach the disk. It is
    only shown in a migration or a script.

    Bad (a.py):
        def read(path):
            return open(path).read()
    Good (a.py):
        def read(path):
            with open(path) as file:
                return file.read()
    Bad (a.js):
        export async function count(pool) {
          const link = await pool.getConnection();
          return link.query("SELECT 1");
        }
    Good (a.js):
        export async function count(pool) {
          const link = await pool.getConnection();
          try { return await link.query("SELECT 1"); } finally { link.release(); }
        }
    """
    costs = code.knowledge.costs
    wrapped = (each for each in code.calls_to(costs.wrappers) if _wraps_a_handle(each, code))
    for call in (*code.calls_to(costs.handles), *wrapped):
        if isinstance(call.callee, m.Member) and _is_handle(call.callee.owner, code):
            continue  # It is closed with the handle that it comes from.
        uses = _takers_of(call, code)
        if uses is not None and _is_left_open(call, uses, code):
            message = f"what `{written(call)}` opens is never closed"
            # A file's last reference closes it soon enough. A server keeps count of connections.
            is_evident = is_served(call, code) and last_name(call.callee) != "open"
            confidence = charged_if(not is_chore(code))
            yield Fault(call, message, confidence=confidence, is_evident=is_evident)


def _takers_of(call: m.Call, code: Code) -> Sequence[m.Node] | None:
    """Where a handle is used. None where it is released by its scope, or cannot be followed."""
    whole = call.with_await
    # Elsewhere such a call hands its handle to a callback, or a counted reference closes it.
    if code.flow.is_statement(whole) and code.knowledge.naming.types_are_declared:
        return []
    match whole.parent:
        case m.Assign(parent=m.Scoped()):
            return None
        case m.Assign() if name := code.names.holder_of(call):
            return code.uses(name)
        # A handle would come paired with an error, and a pair has no members.
        case m.Member() if code.knowledge.errors.names:
            return None
        case m.Member() | m.Call() | m.Loop():
            return [call]
    return None


def _is_left_open(call: m.Call, uses: Sequence[m.Node], code: Code) -> bool:
    # What top-level code keeps for its functions is meant to last as long as the program.
    is_lasting = call.unit.parent is None and any(use.unit is not call.unit for use in uses)
    return not is_lasting and all(_only_reads(use, code) for use in uses)


def _is_handle(node: m.Node, code: Code) -> bool:
    value = code.names.value(node)
    return code.is_call_to(value, code.knowledge.costs.handles)


def _wraps_a_handle(call: m.Call, code: Code) -> bool:
    """One that has a name of its own may be closed by that name."""
    costs = code.knowledge.costs
    given = next(iter(call.arguments), None)
    while code.is_call_to(given, costs.wrappers):
        given = next(iter(given.arguments), None)
    if given is None:
        return False
    is_opened = isinstance(given, m.Call) and _is_handle(given, code)
    name = "text" if container_of(given, code) == "text" else code.names.qualified(given)
    return is_opened or name in costs.file_names


def _only_reads(use: m.Node, code: Code) -> bool:
    """False where the handle is closed, or goes to an owner that may close it."""
    match use.parent:
        case m.Member(parent=m.Call(parent=m.Scoped() as scope) as call) if call in scope.resources:
            return False
        case m.Member(_, name) as part if name in code.knowledge.costs.handle_parts:
            return _only_reads(part.parent if part.parent and part.is_callee else part, code)
        case m.Member(_, name):
            return name not in code.knowledge.costs.releases
        case m.Entry(parent=m.Call() as call) | (m.Call() as call):
            return code.called(call) in code.knowledge.costs.borrowers
    return isinstance(use.parent, m.Loop)
