"""What a source imports, how much it needs each import, and what it does as it loads."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal

from aigi_analyzers.contracts.summary import Imported, Load, TopLevel
from aigi_analyzers.ir import model as m
from aigi_analyzers.linking.references import References, site_of
from aigi_analyzers.semantic.code import Code, last_name, once_per_node
from aigi_analyzers.semantic.guards import (
    ABSENCES,
    Provision,
    expects_error,
    is_fallback,
    is_for_some_hosts,
    is_on_trial,
    is_under,
    provision_for,
)
from aigi_analyzers.semantic.symbols import Reference, Site

_IMPORT_ERRORS = ("ImportError", "ModuleNotFoundError")
_PROBES = frozenset("exists existsSync isfile is_file isdir is_dir find_spec hasattr".split())
_OF_COMMONJS = ("exports", "module", "require")
_STAND_INS = ("mock", "doMock", "unstable_mockModule", "importorskip")
_LEFT_TO_THE_HOST = ("webpackIgnore", "@vite-ignore", "turbopackIgnore")
_CHOICES = frozenset({m.If, m.Switch, m.Loop, m.Try, m.Logical, m.Conditional})
_BINDERS = frozenset({m.Name, m.Class, m.Function, m.Import})


def is_optional(statement: m.Import, code: Code) -> bool:
    """Whether the code goes on if the import fails."""
    if statement not in code.fact(_within_provisions):
        return False
    tries = statement.enclosing(m.Try)
    handlers = [e for each in tries for e in each.handlers if e.order > statement.order]
    catches_all = any(not e.errors or "Exception" in map(last_name, e.errors) for e in handlers)
    return catches_all or bool(provision_for(statement, _IMPORT_ERRORS, code))


def provision(node: m.Node, errors: tuple[str, ...], code: Code) -> Provision:
    return provision_for(node, errors, code) if node in code.fact(_within_provisions) else None


def _within_provisions(code: Code) -> set[m.Node]:
    """The nodes that have anything around them which could provide for an error."""
    calls = code.module.every(m.Call)
    expecting = [each for each in calls if expects_error(last_name(each.callee))]
    return code.nodes_within((*code.module.every(m.Try), *code.module.every(m.Scoped), *expecting))


def loads_in(code: Code) -> dict[m.Function, list[Load]]:
    found: dict[m.Function, list[Load]] = defaultdict(list)
    for each in code.module.every(m.Import):
        if each not in code.flow.dead and not _is_guarded(each, code):
            site, use, when = site_of(each, code), _use_of(each, code), _when(each, code)
            found[each.unit].append(Load(each.module, each.members, site, use, when, each.is_file))
    return found


def _is_guarded(statement: m.Import, code: Code) -> bool:
    if is_optional(statement, code) or statement.module in code.fact(_stood_in_for):
        return True
    if _follows_probe(statement, code):
        return True
    if code.flow.is_statement(statement) and not statement.deferred:
        return False
    links = statement.enclosing(m.Member)
    comments = code.comments_in(statement.line, statement.end_line)
    return (
        any(each.name == "catch" for each in links)
        or any(mark in each.text for each in comments for mark in _LEFT_TO_THE_HOST)
        or code.fact(_is_bundle)
    )


def _follows_probe(statement: m.Import, code: Code) -> bool:
    return any(map(_is_probe, code.module.subtrees(code.flow.tests_before(statement))))


def _is_probe(node: m.Node) -> bool:
    """It asks whether a file is there, or whether the script runs under a loader at all."""
    if isinstance(node, m.Operator) and node.operator == "typeof":
        return last_name(node.operands[0]) in _OF_COMMONJS
    return last_name(node) in _PROBES


def _stood_in_for(code: Code) -> set[object]:
    """The modules that a test replaces, or does without."""
    calls = (call for call, _ in code.method_calls(_STAND_INS))
    is_replaced = (
        e for e in calls if len(e.arguments) > 2 or last_name(e.callee) == "importorskip"
    )
    return {code.names.text(each) for call in is_replaced for each in call.arguments[:1]}


def _is_bundle(code: Code) -> bool:
    """It is handed a `require` that looks elsewhere than in files."""
    return any(last_name(each.target) == "require" for each in code.module.every(m.Parameter))


@once_per_node
def _use_of(statement: m.Import, code: Code) -> Literal["value", "type", "unread"]:
    if is_under(code.knowledge.behaviour.types_guard, statement, code):
        return "type"
    if not _erases_imports(code) or not code.flow.is_statement(statement):
        return "value"
    if statement.deferred:
        return "type"
    is_unread = statement.aliases and code.fact(_names_read).isdisjoint(statement.aliases)
    return "unread" if is_unread else "value"


def _erases_imports(code: Code) -> bool:
    return code.source.language in code.knowledge.naming.checked_dialects


def _names_read(code: Code) -> set[str]:
    """The tree holds no types, so a name that is only a type is not here."""
    names = {each.name for each in code.module.every(m.Name) if each.use == "read"}
    tags = (each.syntax for each in code.module.every(m.Opaque) if each.kind == "element")
    return names | {each.partition(".")[0] for each in tags}


def _when(statement: m.Import, code: Code) -> Literal["hoisted", "in turn", "later", "perhaps"]:
    conditions = list(code.flow.tests_before(statement))
    is_fallback = statement.is_within(m.Handler)
    if is_fallback or not all(_tests_for_main(each, code) for each in conditions):
        return "perhaps"
    if conditions or statement.deferred or not _runs_at_load(statement):
        return "later"
    is_declaration = code.knowledge.naming.imports_are_paths and code.flow.is_statement(statement)
    return "hoisted" if is_declaration else "in turn"


def _tests_for_main(test: m.Node, code: Code) -> bool:
    return any(each.value == "__main__" for each in code.module.every_in(test, m.Literal))


def _runs_at_load(node: m.Node) -> bool:
    return node.unit.parent is None and _CHOICES.isdisjoint(map(type, node.ancestors()))


def names_imported(code: Code) -> dict[m.Function, list[Imported]]:
    found: dict[m.Function, list[Imported]] = defaultdict(list)
    is_by_name = code.knowledge.naming.linking == "modules"
    for statement in code.module.every(m.Import) if is_by_name else ():
        provided = provision(statement, _IMPORT_ERRORS, code)
        if statement not in code.flow.dead and provided != "handled":
            site, is_run = site_of(statement, code), _use_of(statement, code) != "type"
            is_caught = _is_tentative(statement, code)
            found[statement.unit] += (
                Imported(target, site, is_caught, is_run and is_needed)
                for target, is_needed in _names_taken(statement, code)
            )
    return found


def tentative_names(code: Code) -> set[str]:
    """Those that only an import which may fail supplies, and those that `hasattr` asks after."""
    imports = (each for each in code.module.every(m.Import) if _is_tentative(each, code))
    probes = (each for each in code.module.every(m.Call) if last_name(each.callee) == "hasattr")
    asked = (each for call in probes for each in call.arguments[1:])
    names = {alias for each in imports if each.members for alias in each.aliases}
    return names.union(filter(None, map(code.names.text, asked)))


def _is_tentative(statement: m.Import, code: Code) -> bool:
    """Its author expects that what it names is not always there."""
    if statement.parent is statement.unit:
        return False
    return (
        bool(provision(statement, _IMPORT_ERRORS, code))
        or is_on_trial(statement, code)
        or is_fallback(statement, ABSENCES, code)
        or is_for_some_hosts(statement, code)
        or _follows_probe(statement, code)
    )


def _names_taken(statement: m.Import, code: Code) -> Iterator[tuple[Reference, bool]]:
    references, holder = code.fact(References), statement.parent
    for each in (alias for alias in statement.aliases if alias != "*"):
        is_needed = not _erases_imports(code) or each in code.fact(_names_read)
        yield references.imported_as(each, statement), is_needed
    for name in code.module.subtree(holder.targets[0]) if isinstance(holder, m.Assign) else ():
        if type(name) is m.Name and type(name.parent) is m.Entry:
            yield references.held_by(name), True
    for each in code.fact(_passed_on).get((statement.module, statement.line), ()):
        yield Reference(statement.module, (each,)), True


def _passed_on(code: Code) -> dict[tuple[str, int], list[str]]:
    found = defaultdict(list)
    for each in code.module.exports:
        if each.origin and each.value and isinstance(each.value, str):
            found[each.origin, each.line].append(each.value)
    return found


def top_level_of(code: Code) -> TopLevel | None:
    if not code.module.every(m.Import):
        return None
    nodes = code.module.own(code.module.root)
    bound: dict[str, int] = {}
    for node in [each for each in nodes if type(each) in _BINDERS]:
        for name in _bound_by(node, code):
            bound.setdefault(name, code.flow.statement_of(node).order)
    # A function may bind a global at any time.
    early = set[str]().union(*code.names.outer.values())
    tests = (each.test for each in nodes if type(each) is m.Branch)
    return TopLevel(
        tuple(each for each in bound.items() if each[0] not in early),
        tuple(_reads_among(nodes, code).items()),
        any(_tests_for_main(each, code) for each in tests),
    )


def _bound_by(node: m.Node, code: Code) -> list[str]:
    """JavaScript hoists functions, imports and `var`."""
    binds_in_turn = code.knowledge.naming.exports_every_name
    if type(node) is m.Name:
        is_scoped = type(node.parent) is m.Assign and node.parent.block_scoped
        return [node.name] if node.use != "read" and (binds_in_turn or is_scoped) else []
    if type(node) is m.Class or (type(node) is m.Function and binds_in_turn):
        return [node.name]
    return list(node.aliases) if type(node) is m.Import and binds_in_turn else []


def _reads_among(nodes: list[m.Node], code: Code) -> dict[Reference, Site]:
    references, found = code.fact(References), dict[Reference, Site]()
    for name in (each for each in nodes if type(each) is m.Name and each.use == "read"):
        bindings = code.names.bindings(name)
        if not bindings or any(type(each) is not m.Import for each in bindings):
            continue
        whole: m.Node = name
        while type(whole.parent) is m.Member:
            whole = whole.parent
        holder = whole.parent
        is_set = type(holder) is m.Assign and whole in holder.targets
        is_listed = any(each.kind == "export" for each in name.enclosing(m.Opaque))
        if _runs_at_load(name) and not (is_set or is_listed):
            target = references.of(whole)
            if target.module is not None and target.path and target not in found:
                found[target] = site_of(name, code)
    return found
