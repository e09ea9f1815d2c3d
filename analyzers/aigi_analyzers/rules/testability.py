"""What keeps code out of a unit test's reach."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code, written
from aigi_analyzers.facts.memo import once_per_node
from aigi_analyzers.facts.testability import effects_in, is_script_only, readings_in
from aigi_analyzers.knowledge.tables.testing import Input
from aigi_analyzers.rules.rule import Fault, Rule, rule
from aigi_analyzers.scales import Severity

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
            has_logic = _guards_logic([call, *call.ancestors()][-2], code)
        else:
            has_logic = call.unit.parent is not None and call.unit in code.fact(_choosing_units)
        if has_logic:
            yield Fault(call, f"logic here cannot be tested without {what} (`{written(call)}`)")


@rule(
    "coverage",
    _TESTABILITY,
    "low",
    fix="Take the value, or the function that reads it, as a parameter with a default.",
)
def hard_wired_input(code: Code) -> Iterator[Fault]:
    """A branch depends on the clock, chance or the environment, or logic uses a fixed file.

    A test cannot choose the branch, or must share the file with every other run. Reading the time
    for a log line is fine, and so is a default that a caller can override.

    Bad (a.py):
        import datetime
        def greeting():
            return "Morning" if datetime.datetime.now().hour < 12 else "Hello"
    Good (a.py):
        import datetime
        def greeting(now=None):
            now = now or datetime.datetime.now()
            return "Morning" if now.hour < 12 else "Hello"
    Bad (a.js):
        export const toss = () => (Math.random() < 0.5 ? "heads" : "tails");
    Good (a.js):
        export const toss = (random = Math.random) => (random() < 0.5 ? "heads" : "tails");
    """
    reported: set[tuple[m.Node, str]] = set()
    for reading in code.fact(readings_in):
        node, kind = reading.node, reading.kind
        is_top = node.unit.parent is None
        if kind.can_be_arranged and _is_meant_to_name(node, kind, code):
            continue
        key = (code.flow.statement_of(node) if is_top else node.unit, kind.what)
        if key in reported:
            continue
        if reading.decision or is_top or node.unit in code.fact(_choosing_units):
            reported.add(key)
            who = "loading the file" if is_top and not reading.decision else "logic here"
            yield Fault(node, f"{who} depends on {kind.what} (`{written(node)}`): {kind.seam}")


def _is_meant_to_name(node: m.Node, kind: Input, code: Code) -> bool:
    """A program's entry point is where its settings and files belong."""
    is_setting = node.unit.parent is None and not kind.takes_path
    is_entry = node.unit.name in code.knowledge.testing.entry_points
    return is_setting or is_entry or is_script_only(node, code)


def _choosing_units(code: Code) -> set[m.Function]:
    every = code.module.every
    nodes = (*every(m.Branch), *every(m.Conditional), *every(m.Loop), *every(m.Switch))
    return {node.unit for node in nodes if _chooses(node)}


@once_per_node
def _guards_logic(guard: m.Node, code: Code) -> bool:
    """The guard's own `if` and branch do not count."""
    return any(map(_chooses, code.module.subtree(guard)[2:]))


def _chooses(node: m.Node) -> bool:
    """A check that only raises belongs with the call that it checks."""
    if isinstance(node, m.Branch):
        return not any(isinstance(statement, m.Throw) for statement in node.body)
    return isinstance(node, (m.Conditional, m.Loop, m.Switch))


@rule(
    "coverage",
    _TESTABILITY,
    "medium",
    fix="Move it into a function, and call that only when the file is run as a program.",
)
def import_time_effect(code: Code) -> Iterator[Fault]:
    """Loading the file starts a server or uses the network, a database, a process or input.

    No test can import anything from the file without that happening first.

    Bad (a.py):
        name = input("Name? ")
    Good (a.py):
        if __name__ == "__main__":
            name = input("Name? ")
    Bad (a.js):
        const app = require("express")();
        app.listen(3000);
    Good (a.js):
        const app = require("express")();
        if (require.main === module) app.listen(3000);
    """
    # A script's top level is what it is for.
    if code.knowledge.testing.semantics.runs_commands:
        return
    for call in code.calls_to(code.knowledge.testing.servers):
        if call.unit.parent is None and not any(isinstance(e, m.Branch) for e in call.ancestors()):
            yield Fault(call, f"`{written(call)}` starts serving as the file loads", "low")
    for call, what in effects_in(code):
        # A fragment's top level is some function's body.
        if call.unit.parent is None and not is_script_only(call, code):
            severity: Severity | None = None if code.source.form == "whole" else "low"
            yield Fault(call, f"`{written(call)}` needs {what} as the file loads", severity)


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
