"""What keeps code out of a unit test's reach."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.testability import effects_in, is_script_only
from aigi_analyzers.results import Severity
from aigi_analyzers.rules.rule import Fault, Rule, rule

_TESTABILITY = "testability_score"


@rule(
    "coverage",
    _TESTABILITY,
    "low",
    fix="Move the call to a thin function of its own, or take the client as a parameter.",
)
def hard_wired_effect(code: Code) -> Iterator[Fault]:
    """Logic shares a function with a call to the network, a database, a process or the keyboard.

    A test cannot reach the branches without the real thing, or without patching. A thin wrapper
    with no logic of its own is fine.

    Bad (a.py):
        def ask_age():
            age = int(input("Age? "))
            return "adult" if age >= 18 else "minor"
    Good (a.py):
        def classify(age):
            return "adult" if age >= 18 else "minor"
        def ask_age():
            return classify(int(input("Age? ")))
    Bad (a.js):
        export const load = async (id) => (id > 0 ? await fetch(`/items/${id}`) : null);
    Good (a.js):
        export const load = async (id, get) => (id > 0 ? await get(`/items/${id}`) : null);
    """
    for call, what in effects_in(code):
        if is_script_only(call, code):
            guard = [call, *call.ancestors()][-2]
            around = code.module.subtree(guard)[2:]
        else:
            around = code.module.own(call.unit) if call.unit.parent else []
        if any(map(_chooses, around)):
            yield Fault(call, f"logic here cannot be tested without {what} (`{written(call)}`)")


def _chooses(node: m.Node) -> bool:
    """A check that only raises belongs with the call that it checks."""
    if isinstance(node, m.Branch):
        return not any(isinstance(statement, m.Throw) for statement in node.body)
    return isinstance(node, m.Conditional | m.Loop | m.Switch)


@rule(
    "coverage",
    _TESTABILITY,
    "medium",
    fix="Move it into a function, and call that only when the file is run as a program.",
)
def import_time_effect(code: Code) -> Iterator[Fault]:
    """Loading the file calls the network, a database, a process or the keyboard.

    No test can import anything from the file without that happening first.

    Bad (a.py):
        name = input("Name? ")
    Good (a.py):
        if __name__ == "__main__":
            name = input("Name? ")
    """
    for call, what in effects_in(code):
        # A fragment's top level is some function's body.
        if call.unit.parent is None and not is_script_only(call, code):
            severity: Severity | None = None if code.source.form == "whole" else "low"
            yield Fault(call, f"`{written(call)}` needs {what} as the file loads", severity)


@rule(
    "coverage",
    _TESTABILITY,
    "low",
    fix="Pass the value in and return the new one, or keep it in an object.",
)
def global_state(code: Code) -> Iterator[Fault]:
    """A function assigns a variable that belongs to the whole file.

    Each test then depends on the ones that ran before it.

    Bad (a.py):
        count = 0
        def bump():
            global count
            count += 1
    Good (a.py):
        def bump(count):
            return count + 1
    Bad (a.js):
        let count = 0;
        export function bump() { count += 1; }
    Good (a.js):
        export const bump = (count) => count + 1;
    """
    reported: set[str] = set()
    for name in code.module.every(m.Name):
        if name.use == "read" or name.unit.parent is None or name.name in reported:
            continue
        if any(binding.unit.parent is None for binding in code.names.bindings(name)):
            reported.add(name.name)
            yield Fault(name, f"`{name.name}` is shared by the whole file", subject=name.name)


UNTESTED_CODE = Rule(
    "untested-code",
    "coverage",
    "tested_line",
    "low",
    fix="Add tests that assert on its results, with one case for each branch.",
    docs="""Logic that no supplied test checks.

    It costs little and never blocks, because aiGI writes its tests after scoring. A test counts
    only if it can run, and if its assertion depends on a call to the code.

    Bad (a.py):
        def fee(age):
            return 0 if age < 5 else age * 2
    Good (a.py):
        def fee(age):
            return 0 if age < 5 else age * 2
        def test_fee():
            assert fee(4) == 0
            assert fee(5) == 10
    """,
)
