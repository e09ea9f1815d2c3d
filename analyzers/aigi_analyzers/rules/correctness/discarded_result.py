"""Results that nothing takes, and takers that get no result."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.guards import provision_for
from aigi_analyzers.semantic.types import NUMBERS, kind_of
from aigi_analyzers.semantic.uses import ARITHMETIC


@rule(
    "correctness",
    "logic_consistency",
    "medium",
    fix="Keep the new value, or call the method on a line of its own.",
)
def discarded_result(code: Code) -> Iterator[Fault]:
    """A result is thrown away, or taken from a call that gives none.

    Strings never change in place, and a list that is changed in place is not returned.

    Bad (a.py):
        def ranked(text):
            words = text.split()
            return words.sort()
    Good (a.py):
        def ranked(text):
            return sorted(text.split())
    Bad (a.js):
        export function tidy(name) {
          name.toLowerCase();
          return name;
        }
    Good (a.js):
        export const tidy = (name) => name.toLowerCase();
    """
    for call in code.module.every(m.Call):
        if code.flow.is_statement(call):
            if _only_computes(call, code) and not _is_shown_or_tried(call, code):
                message = f"the result of `{written(call)}` is thrown away"
                yield Fault(call, message, confidence="medium")
        elif isinstance(call.parent, (m.Return, m.Assign)) and _gives_nothing(call, code):
            yield Fault(call, f"`{written(call)}` returns nothing, and its result is kept")
    for node in (*code.module.every(m.Compare), *code.module.every(m.Operator)):
        if (
            code.flow.is_statement(node)
            and _is_idle(node, code)
            and not _is_shown_or_tried(node, code)
        ):
            yield Fault(node, "this is worked out and thrown away", confidence="medium")


def _only_computes(call: m.Call, code: Code) -> bool:
    behaviour = code.knowledge.behaviour
    if isinstance(method := call.callee, m.Member) and method.name in behaviour.pure_text_methods:
        if kind_of(method.owner, code) in ("text", "list"):
            return True
        # A class may change itself under the same name, so a made object is left alone.
        is_given = isinstance(code.names.value(method.owner), m.Name)
        is_own = method.name in code.fact(_function_names)
        return not call.arguments and is_given and not is_own
    return code.called(call) in behaviour.values.pure


def _function_names(code: Code) -> set[str]:
    return {unit.name for unit in code.module.units}


def _gives_nothing(call: m.Call, code: Code) -> bool:
    method = call.callee
    # An arrow function returns its one expression, whether that is wanted or not.
    if not isinstance(method, m.Member) or (call.unit.kind == "value" and len(call.unit.body) == 1):
        return False
    if method.name not in code.knowledge.behaviour.returns_nothing:
        return False
    kind = kind_of(method.owner, code)
    is_own = isinstance(method.owner, m.Name) and code.called(call).startswith("<")
    return kind == "list" or (is_own and not kind and method.name == "sort" and not call.arguments)


def _is_idle(node: m.Node, code: Code) -> bool:
    return getattr(node, "operators", ()) in (("==",), ("!=",)) or _is_arithmetic(node, code)


def _is_arithmetic(node: m.Node, code: Code) -> bool:
    """Libraries give operators effects, so one side must be a plain number."""
    is_sum = isinstance(node, m.Operator) and node.operator in ARITHMETIC
    is_sum = is_sum and not all(isinstance(each, m.Literal) for each in node.children)
    return is_sum and any(kind_of(each, code) in NUMBERS for each in node.children)


def _is_shown_or_tried(statement: m.Node, code: Code) -> bool:
    """A notebook or a prompt prints a top-level value, and a probe only looks for the error."""
    is_shown = statement.unit.parent is None and statement.parent is statement.unit
    return (
        is_shown
        or provision_for(statement, code.knowledge.behaviour.raised.probes, code) is not None
    )
