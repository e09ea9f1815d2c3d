"""How sure an undefined name or a stub is to fail, which depends on where it stands."""

import re

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import descendants
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.correctness.contradicted_annotation import contradicted_annotation
from aigi_analyzers.rules.correctness.missing_return import breaks_its_promise, last_definitions
from aigi_analyzers.rules.correctness.stub import stub
from aigi_analyzers.rules.correctness.undefined_name import undefined_name
from aigi_analyzers.semantic.ambient import star_imports
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.guards import (
    ABSENCES,
    is_attempted,
    is_fallback,
    is_for_some_hosts,
    provision_for,
)
from aigi_analyzers.semantic.substance import work_of

_MOST_BESIDE_HELPER = 3
_LARGEST_SHELL = 200
_MOST_USES = 20
_OF_PYTHON_2 = frozenset(
    """basestring buffer cmp execfile file intern long raw_input reduce reload unichr unicode
    xrange StandardError""".split()
)
# A bare `python` may be either, so that takes a second sign.
_FOR_PYTHON_2 = regex(
    r"#!.*\bpython(?:2|\s*\n(?:#.*coding[:=]|(?s:.*)\nfrom __future__ import pr))"
)
_OF_A_PAGE = frozenset({"window", "document", "$", "jQuery"})


def _as_undefined(finding: Finding, code: Code) -> Finding | None:
    """An excerpt may use the asker's own names, and a fragment is expected to."""
    source = code.source
    finding = replace(finding, message=f"`{finding.subject}` is not defined")
    if source.form != "whole":
        return replace(finding, severity="medium", confidence="low")
    statement = code.module.nodes[finding.site]
    # Ruff allows for a star import everywhere but in `del`.
    if finding.engine != "rules" and statement.unit.parent is None and code.fact(star_imports):
        return None
    if finding.engine != "rules" and not _is_read_in(statement, finding, code):
        return _in_annotation(finding, statement, code)
    if finding.engine != "rules" and _updates_unset_local(statement, finding.subject, code):
        return replace(finding, will_fail=True)
    if code.fact(_is_script_of_a_page if finding.engine == "rules" else _opens_its_globals):
        return replace(finding, severity="medium", confidence="low")
    read = [e for e in code.fact(_names_read).get(finding.subject, ()) if e.line == finding.line]
    uses = read if finding.engine != "rules" else []
    if any(_is_set_from_within(e, code) or _is_set_in_earlier_round(e, code) for e in uses):
        return None
    if (
        any(is_for_some_hosts(each, code) for each in uses)
        or (finding.subject in _OF_PYTHON_2 and is_fallback(statement, ABSENCES, code))
        or (finding.subject in _OF_PYTHON_2 and _FOR_PYTHON_2.match(source.text))
        or _asks_if_defined(statement, finding.subject)
        or (read and all(_is_looked_up_first(each, code) for each in read))
    ):
        return replace(finding, severity="medium", confidence="medium")
    finding = replace(finding, hides_work=_stands_for_work(finding.subject, code))
    may_be_global = finding.engine == "rules" and _may_be_global(finding, code)
    # Behind a test, as of the platform or the version, it may never be looked up.
    is_guarded = statement.is_within(m.If, m.Try)
    is_probe = provision_for(statement, code.knowledge.behaviour.raised.bad_name, code) is not None
    fails = not (may_be_global or is_probe or (is_guarded and statement.unit.parent is None))
    if source.context is not None:
        finding = replace(finding, severity="medium", fails_in_a_file=fails)
        is_askers = _is_askers_data(finding.subject, code)
        return replace(finding, confidence="low" if is_askers else "medium")
    if may_be_global or statement in code.flow.dead:
        return replace(finding, severity="medium", confidence="medium")
    return replace(finding, will_fail=fails)


def _asks_if_defined(statement: m.Node, name: str) -> bool:
    """A `try` that is there for the name's sake. Any other only hides that its work is not done."""
    value = statement.value if isinstance(statement, m.Assign) else statement
    is_alone = isinstance(value, m.Name) and getattr(statement.parent, "body", ()) == [statement]
    return (is_alone or name in _OF_PYTHON_2) and is_attempted(statement)


def _is_looked_up_first(use: m.Name, code: Code) -> bool:
    """It is behind a test such as `"x" in globals()` or `window.x`."""
    spaces = {*code.knowledge.naming.global_objects, "dir", "locals", "globals", "vars"}
    for part in code.module.subtrees(code.flow.tests_before(use)):
        match part:
            case (
                m.Compare(_, [m.Literal(name), m.Call(space) | space])
                | m.Operator("in", [m.Literal(name), space])
                | m.Call(m.Member(m.Call(space), "get"), [m.Literal(name), *_])
                | m.Member(space, name)
            ) if name == use.name and last_name(space) in spaces:
                return True
    return False


def _is_set_from_within(use: m.Name, code: Code) -> bool:
    """An inner function sets it, by `nonlocal`."""
    inner = (each.unit for each in code.names.bindings(use) if each.unit is not use.unit)
    return any(use.unit.contains(each) for each in inner)


def _is_set_in_earlier_round(use: m.Name, code: Code) -> bool:
    """A loop around it can get to an assignment without reading it first."""
    flow, statement = code.flow, code.flow.statement_of(use)
    loops = [each for each in use.enclosing(m.Loop) if each.unit is use.unit]
    may_be_skipped = any(flow.statement_of(test) is statement for test in flow.tests_before(use))
    return any(
        may_be_skipped or not (flow.statement_of(each) is statement or flow.dominates(use, each))
        for each in code.names.bindings(use)
        if loops and loops[-1].contains(each)
    )


def _is_read_in(statement: m.Node, finding: Finding, code: Code) -> bool:
    """If not, the name stands in an annotation."""
    return any(
        use.line == finding.line or code.flow.statement_of(use) is statement
        for use in code.fact(_names_read).get(finding.subject, ())
    )


def _updates_unset_local(statement: m.Node, name: str, code: Code) -> bool:
    """`total += 1` makes the name the function's own, so no code elsewhere can supply it."""
    match statement:
        case m.Assign([m.Name(target)], _, operator) if target == name and operator != "=":
            unit = statement.unit
            is_local = unit.parent is not None and name not in code.names.outer.get(unit, ())
            is_tried = provision_for(statement, code.knowledge.behaviour.raised.bad_name, code)
            return is_local and not (is_tried or code.source.elisions)
    return False


def _is_askers_data(name: str, code: Code) -> bool:
    """Lines that show how to use something, on a variable that the reader is taken to have."""
    uses = code.fact(_names_read).get(name, [])[:_MOST_USES]
    is_called = any(use.is_callee for use in uses)
    is_shown = all(use.unit.parent is None and use.use == "read" for use in uses)
    is_module = name in code.knowledge.naming.usual_imports and bool(code.module.every(m.Import))
    return bool(uses) and is_shown and not is_called and not is_module


def _is_script_of_a_page(code: Code) -> bool:
    """It is saved, is no module, and works on a page whose other scripts are unknown."""
    is_saved = code.source.context is None and (code.source.name or "").endswith(".js")
    is_module = code.module.lists_exports or bool(code.module.every(m.Import))
    return is_saved and not is_module and not _OF_A_PAGE.isdisjoint(code.fact(_names_read))


def _opens_its_globals(code: Code) -> bool:
    """It writes to its own namespace or hands that out, so any name may come to be defined."""
    is_held = any(map(_is_own_module, code.module.every(m.Index)))
    return is_held or any(_reaches_globals(each, code) for each in code.module.every(m.Call))


def _is_own_module(node: m.Index) -> bool:
    """`sys.modules[__name__]`."""
    return [last_name(each) for each in node.children] == ["modules", "__name__"]


def _reaches_globals(call: m.Call, code: Code) -> bool:
    if not code.names.is_free(call.callee):
        return False
    match call.callee.name, call.arguments:
        # Given a namespace, it defines names only there.
        case "exec", [_]:
            return True
        case "globals", []:
            return not _only_looks_in(call)
        case "locals" | "vars", []:
            return call.unit.parent is None and not _only_looks_in(call)
    return False


def _only_looks_in(namespace: m.Call) -> bool:
    match namespace.parent:
        case m.Member(_, name):
            return name in ("get", "items", "keys", "values", "copy")
        case m.Index() as index:
            return not index.is_target
    return (
        isinstance(namespace.parent, (m.Operator, m.Compare)) or namespace.parent is namespace.unit
    )


def _may_be_global(finding: Finding, code: Code) -> bool:
    """A script shares its page's globals, and a framework may import its own helpers unasked."""
    is_module = code.module.lists_exports or bool(code.module.every(m.Import))
    naming = code.knowledge.naming
    is_file = (code.source.name or "").endswith(naming.plain_files)
    return not (is_module and is_file) or bool(re.match(naming.auto_imported, finding.subject))


def _in_annotation(finding: Finding, statement: m.Node, code: Code) -> Finding:
    """Before Python 3.14 a signature's annotations are worked out, unless quoted or put off."""
    is_put_off = any("annotations" in each.members for each in code.module.every(m.Import))
    is_signature = isinstance(statement, m.Function) and _is_in_hints(finding.subject, statement)
    if is_signature and not is_put_off and code.source.context is None:
        message = f"{finding.message}, which fails before Python 3.14"
        return replace(finding, rule=contradicted_annotation.name, message=message, will_fail=True)
    return replace(finding, severity="medium", confidence="low")


def _is_in_hints(name: str, function: m.Function) -> bool:
    hints = filter(None, (function.hint, *(each.hint for each in function.parameters)))
    return any(isinstance(each, m.Name) and each.name == name for each in descendants(hints))


def _names_read(code: Code) -> dict[str, list[m.Name]]:
    found: dict[str, list[m.Name]] = {}
    for each in code.module.every(m.Name):
        found.setdefault(each.name, []).append(each)
    return found


def _as_stub(finding: Finding, code: Code) -> Finding | None:
    unit = code.module.units[finding.unit]
    if unit.parent is code.module.root and unit.kind == "function":
        last = code.fact(last_definitions)[unit.name]
        if last is not unit and last.parent is unit.parent:
            return None
    return replace(finding, will_fail=breaks_its_promise(unit, code))


def _stands_for_work(name: str, code: Code) -> bool:
    """A function hands its task to a helper that does not exist, and has next to nothing else."""
    if name in code.knowledge.naming.usual_imports:
        return False
    for use in code.fact(_names_read).get(name, [])[:_MOST_USES]:
        callee = use.parent if isinstance(use.parent, m.Member) else use
        is_named = use.unit.kind in ("function", "method") or isinstance(use.unit.parent, m.Assign)
        most = _MOST_BESIDE_HELPER if code.source.context is None else 1
        if (
            callee.is_callee
            and is_named
            and use.unit.size < _LARGEST_SHELL
            and len(work_of(use.unit, code)) <= most
        ):
            return callee is use or code.source.context is None
    return False


SECOND_LOOKS = {undefined_name.name: _as_undefined, stub.name: _as_stub}
