"""What is held too long, waited for too long, or read for nothing."""

from collections.abc import Iterator, Sequence

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, last_name, written
from aigi_analyzers.facts.endings import uses_of
from aigi_analyzers.rules.rule import Fault, always, rule


@rule(
    "performance",
    "resource_usage",
    "medium",
    fix="Open it in a `with` block, or close it in `finally`.",
)
def unclosed_resource(code: Code) -> Iterator[Fault]:
    """A file, socket or connection is opened and never closed.

    A long-running program runs out of them, and written data may never reach the disk.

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
            yield Fault(call, f"what `{written(call)}` opens is never closed")


def _takers_of(call: m.Call, code: Code) -> Sequence[m.Node] | None:
    """Where a handle is used. None where it is released by its scope, or cannot be followed."""
    whole = call.parent if isinstance(call.parent, m.Await) else call
    # Elsewhere such a call hands its handle to a callback, or a counted reference closes it.
    if code.flow.is_statement(whole) and code.knowledge.naming.types_are_declared:
        return []
    match whole.parent:
        case m.Assign(parent=m.Scoped()):
            return None
        case m.Assign() if name := code.names.holder_of(call):
            return code.uses(name)
        case m.Member() | m.Call() | m.Loop():
            return [call]
    return None


def _is_left_open(call: m.Call, uses: Sequence[m.Node], code: Code) -> bool:
    # What top-level code keeps for its functions is meant to last as long as the program.
    is_lasting = call.unit.parent is None and any(use.unit is not call.unit for use in uses)
    return not is_lasting and all(_only_reads(use, code) for use in uses)


def _is_handle(node: m.Node, code: Code) -> bool:
    value = code.names.value(node)
    return isinstance(value, m.Call) and code.called(value) in code.knowledge.costs.handles


def _wraps_a_handle(call: m.Call, code: Code) -> bool:
    """One that has a name of its own may be closed by that name."""
    costs = code.knowledge.costs
    given = next(iter(call.arguments), None)
    while isinstance(given, m.Call) and code.called(given) in costs.wrappers:
        given = next(iter(given.arguments), None)
    if given is None:
        return False
    is_opened = isinstance(given, m.Call) and _is_handle(given, code)
    name = "text" if code.container(given) == "text" else code.names.qualified(given)
    return is_opened or name in costs.file_names


def _called_or_read(part: m.Member) -> m.Node:
    return part.parent if isinstance(part.parent, m.Call) and part.parent.callee is part else part


def _only_reads(use: m.Node, code: Code) -> bool:
    """False where the handle is closed, or goes to an owner that may close it."""
    match use.parent:
        case m.Member(_, name) as part if name in code.knowledge.costs.handle_parts:
            return _only_reads(_called_or_read(part), code)
        case m.Member(_, name):
            return name not in code.knowledge.costs.releases
        case m.Entry(parent=m.Call() as call) | (m.Call() as call):
            return code.called(call) in code.knowledge.costs.borrowers
    return isinstance(use.parent, m.Loop)


@rule(
    "performance",
    "resource_usage",
    "low",
    fix="Give the request a timeout.",
    codes="B113",
    acquits=always,
)
def no_timeout(code: Code) -> Iterator[Fault]:
    """A request may wait for ever.

    These clients have no timeout unless given one, so a silent server hangs the program.

    Bad (a.py):
        import requests
        def get(url):
            return requests.get(url)
    Good (a.py):
        import requests
        def get(url):
            return requests.get(url, timeout=10)
    Bad (a.js):
        import axios from "axios";
        export const get = (url) => axios.get(url);
    Good (a.js):
        import axios from "axios";
        export const get = (url) => axios.get(url, { timeout: 10000 });
    """
    costs = code.knowledge.costs
    for call in code.calls_to(costs.needs_timeout):
        passes_options = any(getattr(each, "operator", "") == "spread" for each in call.arguments)
        if not passes_options and not any(code.option(call, each) for each in costs.timeouts):
            yield Fault(call, f"`{written(call)}` has no timeout")


@rule("performance", "resource_usage", "low", fix="Read only the line that is needed.")
def whole_file_for_one_line(code: Code) -> Iterator[Fault]:
    """A whole file is read into memory, and only its first line is used.

    Time and memory grow with a file of which almost nothing is wanted.

    Bad (a.py):
        def header(path):
            with open(path) as file:
                return file.readlines()[0]
    Good (a.py):
        def header(path):
            with open(path) as file:
                return file.readline()
    Bad (a.js):
        import fs from "node:fs";
        export const header = (path) => fs.readFileSync(path, "utf8").split("\\n")[0];
    Good (a.js):
        import fs from "node:fs";
        export const lines = (path) => fs.readFileSync(path, "utf8").split("\\n");
    """
    for call in code.calls_to(code.knowledge.costs.file_lines):
        if last_name(call.callee) == "split" and not _splits_lines(call, code):
            continue
        uses = uses_of(call, code)
        contents = call.callee.children[0] if last_name(call.callee) != "readlines" else None
        is_only_use = not isinstance(contents, m.Name) or len(code.uses(contents)) == 1
        if uses and is_only_use and all(_is_first(each.parent) for each in uses):
            yield Fault(call, "the whole file is read to use its first line")


def _splits_lines(call: m.Call, code: Code) -> bool:
    return bool(call.arguments) and code.names.text(call.arguments[0]) in ("\n", "\r\n")


def _is_first(node: m.Node | None) -> bool:
    return isinstance(node, m.Index) and isinstance(node.key, m.Literal) and node.key.value == 0
