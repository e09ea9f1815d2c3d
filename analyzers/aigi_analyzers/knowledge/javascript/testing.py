"""Test idioms, and what a unit test cannot do for real."""

from aigi_analyzers.knowledge.javascript.calls import REQUESTS, SHELLS, SPAWNS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.testing import Testing

TESTING = Testing(
    cases=Patterns("{,*.}{it,test,xit}{,.only,.skip,.each(),.concurrent}"),
    suites=Patterns(
        "{,*.}{describe,xdescribe}{,.only,.skip,.each()} {,*.}{before,after}{,All,Each}"
        " {jest,vi,vitest.vi}.mock"
    ),
    skips=Patterns("*.skip xit xdescribe"),
    assertions=Patterns("{,*.}expect{,.*,()*} {,*.}assert{,.*,/strict*}"),
    mocks=Patterns("{jest,vi,vitest.vi,sinon}.{mock,spyOn,stub}"),
    effects={
        "the network": Patterns(f"{REQUESTS} WebSocket XMLHttpRequest"),
        "a database": Patterns("mysql{,2}.createConnection mongoose.connect"),
        "another process": Patterns(f"{SHELLS} {SPAWNS}"),
        "the keyboard": Patterns("prompt readline.createInterface"),
    },
)
