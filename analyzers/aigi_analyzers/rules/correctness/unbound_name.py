"""Variables that are read before they are set."""

from collections.abc import Iterator

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.scopes import binder_of

_MOST_BINDINGS = 20


@rule(
    "correctness",
    "logic_consistency",
    "medium",
    fix="Set it on every path, before the first use.",
    presumes="that path is taken",
)
def unbound_name(code: Code) -> Iterator[Fault]:
    """A variable is read where it may not have been set.

    The path that skips the assignment fails. So does a `let` or `const` that is read before its
    declaration, or outside its block.

    Bad (a.py):
        def label(score):
            if score > 50:
                word = "pass"
            return word
    Good (a.py):
        def label(score):
            return "pass" if score > 50 else "fail"
    Bad (a.js):
        export function label(score) {
          if (score > 50) { const word = "pass"; }
          return word;
        }
    Good (a.js):
        export const label = (score) => (score > 50 ? "pass" : "fail");
    """
    builtins = code.knowledge.naming.builtins or ()
    for assign in code.module.every(m.Assign):
        name = assign.targets[0]
        if not (assign.block_scoped and isinstance(name, m.Name)) or name.name in builtins:
            continue
        bindings = code.names.bindings(name)
        if sum(getattr(each, "use", "") != "write" for each in bindings[:_MOST_BINDINGS]) > 1:
            continue
        for use in code.uses(name)[: 10 * _MOST_BINDINGS]:
            if why := _out_of_reach(use, assign, code):
                is_sure = code.source.form == "whole" and code.source.context is None
                message = f"`{name.name}` is read {why}"
                fault = Fault(use, message, "high", will_fail=is_sure, subject=name.name)
                # Outside strict mode, an assignment beyond the block makes a global.
                is_global = not all(map((assign.parent or assign).contains, bindings))
                yield replace(fault, will_fail=False, is_unproven=True) if is_global else fault
                break


def _out_of_reach(use: m.Name, declaration: m.Assign, code: Code) -> str | None:
    block = declaration.parent
    if isinstance(use.parent, m.Opaque) or getattr(use.parent, "operator", "") == "typeof":
        return None
    # The cases of a switch share one block.
    block = block.parent if isinstance(block, m.Case) else block
    if code.names.is_declared_around(use.name, declaration.unit):
        return None
    if block and not block.contains(use):
        return "outside the block that declares it"
    if use.unit is not declaration.unit or use.order >= declaration.order + declaration.size:
        return None
    # A field's value is worked out when the object is made.
    is_field = any(each.unit is use.unit for each in use.enclosing(m.Class))
    return None if is_field or _is_reactive(use, code) else "before it is declared"


def _is_reactive(use: m.Name, code: Code) -> bool:
    """A component's labelled statements, `$: ...`, run after the rest of its script."""
    labelled = use.enclosing(m.Scoped)
    is_component = (code.source.name or "").endswith(code.knowledge.costs.view_files)
    return is_component and any(each.parent is code.module.root for each in labelled)


def may_be_unset(use: m.Name, code: Code) -> bool:
    """For a use that an engine doubts: whether its reasons hold, as far as the tree shows."""
    bindings = code.names.bindings(use)
    if not 0 < len(bindings) <= _MOST_BINDINGS or any(b.unit is not use.unit for b in bindings):
        return False
    guarding = _tested_names(use, code)
    # A test that only the use is under may be the very flag that says it is set.
    if _is_flagged(use, bindings[0]) or _was_read_before(use, code):
        return False
    for binding in bindings:
        around = [each for each in binding.ancestors() if not each.contains(use)]
        if not isinstance(binder_of(binding), m.Assign) or any(
            _may_always_set(each, binding, code) for each in around
        ):
            return False
        # Two tests of one value may well agree.
        if guarding & (
            _tested_names(binding, code) - _tested_names(around[-1] if around else use, code)
        ):
            return False
    return any(
        not each.contains(use) and isinstance(each, (m.If, m.Try))
        for each in bindings[0].ancestors()
    )


def is_unset_in_handler(use: m.Name, code: Code) -> bool:
    """A handler reads what its `try` sets only after a call, whose failure is what it is for."""
    handler = use.nearest(m.Handler)
    attempt, first = handler and handler.parent, code.names.bindings(use)[0]
    if not (handler and isinstance(attempt, m.Try) and attempt.contains(first)):
        return False
    earlier = (each for each in code.module.subtree(attempt) if each.order < first.order)
    return first.order < handler.order and any(isinstance(each, m.Call) for each in earlier)


def _is_flagged(use: m.Name, binding: m.Node) -> bool:
    tests = (each.test for each in use.enclosing(m.Branch) if not each.contains(binding))
    return any(not each.contains(use) for each in tests)


def _was_read_before(use: m.Name, code: Code) -> bool:
    """The program would have failed there."""
    earlier = (each for each in code.uses(use)[:_MOST_BINDINGS] if each.order < use.order)
    return any(each.unit is use.unit and code.flow.dominates(each, use) for each in earlier)


def _lists_every_kind(chain: m.If, code: Code) -> bool:
    """A field or a setting is compared with each value that it can have. A caller can pass any."""
    tests = [each.test for each in chain.branches]
    subjects = [e.operands[0] for e in tests if isinstance(e, m.Compare) and e.operators == ("==",)]
    return len(subjects) == len(tests) > 1 and not code.names.is_parameter(subjects[0])


def _is_safe(attempt: m.Try, binding: m.Node) -> bool:
    """Its first statement sets the name, and is given nothing that it could fail on."""
    match attempt.body:
        case [m.Assign(_, m.Literal() | m.Call(m.Name(), [], [])) as first, _, *_]:
            is_made = (
                not isinstance(first.value, m.Call) or last_name(first.value.callee)[:1].isupper()
            )
            return is_made and first.contains(binding)
    return False


def _may_always_set(node: m.Node, binding: m.Node, code: Code) -> bool:
    """A loop that is known to run, cases that cover all, or a call that never comes back."""
    match node:
        # ty does not infer that a function never returns.
        case m.Try(_, [_, *_] as handlers):
            return all(code.flow.leaves(each.body) for each in handlers) or _is_safe(node, binding)
        case m.If([only], [_, *_]) if code.flow.leaves(only.body):
            return True
        case m.If(branches, otherwise):
            return _lists_every_kind(node, code) or any(
                isinstance(b[-1], m.Call)
                for b in (otherwise, *(e.body for e in branches[1:]))
                if b and not any(isinstance(s, m.Assign) for s in b)
            )
    return isinstance(node, (m.Loop, m.Switch, m.Scoped))


def _tested_names(place: m.Node, code: Code) -> set[str]:
    parts = code.module.subtrees(code.flow.tests_before(place))
    return {part.name for part in parts if isinstance(part, m.Name)}
