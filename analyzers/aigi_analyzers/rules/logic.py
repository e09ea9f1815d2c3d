"""Code that cannot do what it says."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.flow import leaves
from aigi_analyzers.facts.shapes import same_code
from aigi_analyzers.rules.rule import Fault, Rule, rule

_LOGIC = "logic_consistency"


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
    for call in code.module.every(m.Call) if builtins else ():
        name = call.callee
        if not isinstance(name, m.Name) or name.name in (builtins or ()):
            continue
        # A function expression may call itself by name, and classes are too many to list.
        is_own = any(isinstance(f, m.Function) and f.name == name.name for f in name.ancestors())
        if name.name[:1].islower() and not is_own and not code.names.bindings(name):
            yield Fault(
                name, f"`{name.name}` is not defined", "medium", "medium", subject=name.name
            )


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
    fix="Test what was meant, or delete the test.",
    codes="F631 F632 F634 B025",
    remedy="removal",
)
def constant_condition(code: Code) -> Iterator[Fault]:
    """A test has the same outcome every time.

    One of its branches never runs, which is seldom what was meant.

    Bad (a.py):
        def is_weekend(day):
            return "yes" if day == "Sat" or "Sun" else "no"
    Good (a.py):
        def is_weekend(day):
            return "yes" if day in ("Sat", "Sun") else "no"
    Bad (a.js):
        export function sign(n) {
          if (n > 0) return 1;
          else if (n > 0) return -1;
          return n;
        }
    Good (a.js):
        export function sign(n) {
          if (n > 0) return 1;
          else if (n < 0) return -1;
          return n;
        }
    """
    for chain in code.module.every(m.If):
        earlier: dict[int, list[m.Node]] = {}
        for test in (branch.test for branch in chain.branches):
            alike = earlier.setdefault(code.shapes[test.order], [])
            is_pure = not any(isinstance(n, m.Call | m.Assign) for n in code.module.subtree(test))
            if is_pure and any(same_code(test, other) for other in alike[-20:]):
                yield Fault(test, "an earlier branch has the same test, so this one never runs")
            alike.append(test)
    for choice in code.module.every(m.Logical):
        match choice:
            case m.Logical("or", [m.Compare(("==",)), *_, m.Literal(str(text))]) if text:
                if isinstance(choice.parent, m.Branch | m.Conditional):
                    yield Fault(choice, "the string after `or` is always true")


@rule(
    "correctness",
    _LOGIC,
    "medium",
    fix="Keep the new value, or call the method on a line of its own.",
    codes="B015",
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
    behaviour = code.knowledge.behaviour
    for call in code.module.every(m.Call):
        if not isinstance(method := call.callee, m.Member):
            continue
        if method.name in behaviour.pure_text_methods and code.flow.is_statement(call):
            if not call.arguments or code.container(method.owner) == "text":
                message = f"the result of `{written(call)}` is thrown away"
                yield Fault(call, message, confidence="medium")
        elif method.name in behaviour.returns_nothing and isinstance(
            call.parent, m.Return | m.Assign
        ):
            kind = code.container(method.owner)
            if kind == "list" or (kind is None and method.name == "sort" and not call.arguments):
                yield Fault(call, f"`{written(call)}` changes the list and returns nothing")


@rule("correctness", _LOGIC, "medium", fix="Loop over a copy, or build a new collection.")
def changed_while_iterating(code: Code) -> Iterator[Fault]:
    """Items are removed from the collection that a loop is walking.

    The loop skips the item after each one that is removed, or stops with an error.

    Bad (a.py):
        def drop_blank(lines):
            for line in lines:
                if not line:
                    lines.remove(line)
    Good (a.py):
        def drop_blank(lines):
            lines[:] = [line for line in lines if line]
    """
    for node in (*code.module.every(m.Call), *code.module.every(m.Operator)):
        match node:
            case m.Call(m.Member(items, name)) if name in code.knowledge.behaviour.shrinks:
                pass
            case m.Operator("delete", [m.Index(items)]) if code.knowledge.behaviour.fragile_loops:
                pass
            case _:
                continue
        loop = next((each for each in node.ancestors() if isinstance(each, m.Loop)), None)
        is_walked = loop and loop.iterable and same_code(loop.iterable, items)
        if is_walked and not leaves(code.flow.following(code.flow.statement_of(node))):
            yield Fault(node, f"`{written(items)}` shrinks while the loop walks it")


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
    for name in code.module.every(m.Name) if code.knowledge.naming.constants_are_enforced else ():
        if name.use != "write":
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
