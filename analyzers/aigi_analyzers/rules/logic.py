"""Code that cannot do what it says."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.guards import provision_for
from aigi_analyzers.facts.kinds import NUMBERS, kind_of
from aigi_analyzers.rules.rule import Fault, Rule, rule

_LOGIC = "logic_consistency"
_ARITHMETIC = frozenset("+ - * / // % **".split())
_PROBED = ("TypeError", "ValueError", "AttributeError", "ZeroDivisionError", "OverflowError")


@rule("correctness", _LOGIC, "high", fix="Define or import the name.", codes="F821 F822 F823")
def undefined_name(code: Code) -> Iterator[Fault]:
    """A name is used that nothing defines.

    The line fails when it runs. In an answer, a name that another block defines is fine, and one
    that may come from the asker's own code is charged less and never blocks.

    Bad (a.py):
        def total(rows):
            return add_up(rows)
    Good (a.py):
        def total(rows):
            return sum(rows)
    Bad (a.js):
        export const total = (rows) => addUp(rows);
    Good (a.js):
        import { addUp } from "./sums.js";
        export const total = (rows) => addUp(rows);
    """
    builtins = code.knowledge.naming.builtins
    if builtins is None:
        return
    probed = {
        written(each.operands[0])
        for each in code.module.every(m.Operator)
        if each.operator == "typeof"
    }
    for name in code.module.every(m.Name):
        # Classes, and the objects that other scripts put on the page, are too many to list.
        is_object = isinstance(name.parent, m.Member) or not name.name[:1].islower()
        if is_object or name.name in builtins or name.name in probed or not _needs_value(name):
            continue
        # A function expression may call itself by name.
        is_own = any(isinstance(f, m.Function) and f.name == name.name for f in name.ancestors())
        if not is_own and not code.names.bindings(name):
            yield Fault(name, f"`{name.name}` is not defined", subject=name.name)


def _needs_value(name: m.Name) -> bool:
    """Syntax with no neutral meaning may hold names that are labels, types or exports."""
    return name.use == "read" and not isinstance(name.parent, m.Opaque)


@rule(
    "correctness",
    _LOGIC,
    "medium",
    fix="Delete it, or move it before the statement that leaves.",
    remedy="removal",
)
def unreachable_code(code: Code) -> Iterator[Fault]:
    """Statements can never run.

    Either they are needed and the program is wrong, or they mislead the reader.

    Bad (a.py):
        def pop(stack):
            return stack[-1]
            del stack[-1]
    Good (a.py):
        def pop(stack):
            return stack.pop()
    """
    for statement in code.flow.first_dead:
        yield Fault(statement, "this can never run")


@rule(
    "correctness",
    _LOGIC,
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
        is_idle = getattr(node, "operators", ()) in (("==",), ("!=",)) or _is_arithmetic(node, code)
        if is_idle and code.flow.is_statement(node) and not _is_shown_or_tried(node, code):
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


def _is_arithmetic(node: m.Node, code: Code) -> bool:
    """Libraries give operators effects, so one side must be a plain number."""
    is_sum = isinstance(node, m.Operator) and node.operator in _ARITHMETIC
    is_sum = is_sum and not all(isinstance(each, m.Literal) for each in node.children)
    return is_sum and any(kind_of(each, code) in NUMBERS for each in node.children)


def _is_shown_or_tried(statement: m.Node, code: Code) -> bool:
    """A notebook or a prompt prints a top-level value, and a probe only looks for the error."""
    is_shown = statement.unit.parent is None and statement.parent is statement.unit
    return is_shown or provision_for(statement, _PROBED, code) is not None


@rule("correctness", _LOGIC, "high", fix="Declare it with `let`, or use a new name.")
def assignment_to_constant(code: Code) -> Iterator[Fault]:
    """A constant is assigned again.

    The assignment throws a `TypeError`.

    Bad (a.js):
        const total = 0;
        total += 1;
    Good (a.js):
        let total = 0;
        total += 1;
    """
    enforced = code.module.every(m.Assign) if code.knowledge.naming.constants_are_enforced else ()
    constants = {written(each.targets[0]) for each in enforced if each.constant}
    for name in code.module.every(m.Name) if constants else ():
        if name.use != "write" or name.name not in constants:
            continue
        declared = [b for b in code.names.bindings(name) if getattr(b, "use", "") != "write"]
        match declared:
            case [m.Name(parent=m.Assign(constant=True) as holder)]:
                if holder.order < name.order and code.flow.always_precedes(holder, name):
                    yield Fault(name, f"`{name.name}` is a constant", will_fail=True)


MISUSED_CONSTRUCT = Rule(
    "misused-construct",
    "correctness",
    _LOGIC,
    "medium",
    fix="Correct the line as the message says.",
    codes="F50* F521 F524 F525 F601 F901 B002 B006 B012 B016 B020 PLE0100 PLE0101 PLE0302"
    " PLE1132 PLE1205 PLE1206 PLE1300 PLE1307",
    docs="""A feature of the language is used in a way that fails or misleads.

    These are ruff's checks of format strings, repeated keys, shared default values, `finally` and
    special methods.

    Bad (a.py):
        def add(item, basket=[]):
            basket.append(item)
            return basket
    Good (a.py):
        def add(item, basket=()):
            return [*basket, item]
    """,
)
