"""Loading the file starts a server or uses the network, a database, a process or input."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, charged_if, rule
from aigi_analyzers.scales import Severity
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.semantic.workload import is_chore
from aigi_analyzers.test_reach.testability import effects_in, is_script_only


@rule(
    "coverage",
    "testability_score",
    "medium",
    fix="Move it into a function, and call that only when the file is run as a program.",
    presumes="tests import the file",
)
def import_time_effect(code: Code) -> Iterator[Fault]:
    """Loading the file starts a server or uses the network, a database, a process or input.

    No test can import anything from the file without that happening first. It is only shown in a
    script, and in the file that a program starts from.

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
    confidence = charged_if(not is_chore(code) and not _is_entry_file(code))
    for call in code.calls_to(code.knowledge.testing.servers):
        if call.unit.parent is None and not call.is_within(m.Branch):
            yield Fault(
                call, f"`{written(call)}` starts serving as the file loads", "low", confidence
            )
    for call, what in effects_in(code):
        # A fragment's top level is some function's body.
        if call.unit.parent is None and not is_script_only(call, code):
            severity: Severity | None = None if code.source.form == "whole" else "low"
            message = f"`{written(call)}` needs {what} as the file loads"
            yield Fault(call, message, severity, confidence)


def _is_entry_file(code: Code) -> bool:
    """It only wires the program's other files together, and has nothing of its own to import."""
    modules = (each.module for each in code.module.every(m.Import))
    return any(each.startswith(".") for each in modules) and not code.module.exports
