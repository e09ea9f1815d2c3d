"""Test idioms, and what a unit test cannot do for real."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.python.calls import (
    BLOCKING_REQUESTS,
    CONNECTS,
    SHELLS,
    SPAWNS,
)
from aigi_analyzers.knowledge.tables.testing import Testing

TESTING = Testing(
    function_names=Patterns("test test_* test{A,B,C,D,E,F,G,H,I,L,M,N,O,P,R,S,T,U,V,W}*"),
    fixtures=Patterns(
        "pytest{,_asyncio}.fixture{,()} {,async}{setUp,SetUp,tearDown,TearDown}{,Class}"
    ),
    skips=Patterns(
        "pytest.mark.{skip,xfail}{,()} unittest.{skip,expectedFailure}{,()} pytest.skip *.skipTest"
    ),
    assertions=Patterns("*.assert* pytest.{raises,warns}"),
    mocks=Patterns("{,*.}patch{,.object} *.setattr"),
    effects={
        "the network": Patterns(f"{BLOCKING_REQUESTS} smtplib.SMTP{{,_SSL}}"),
        "a database": Patterns(CONNECTS),
        "another process": Patterns(f"{SPAWNS} {SHELLS}"),
        "the keyboard": Patterns("input getpass.getpass sys.stdin.read{,line,lines}"),
    },
)
