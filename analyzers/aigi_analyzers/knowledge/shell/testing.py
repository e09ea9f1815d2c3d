"""Test idioms, and what a unit test cannot do for real."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.shell.programs import DATABASES, DOWNLOADERS, SHELLS
from aigi_analyzers.knowledge.shell.semantics import SEMANTICS
from aigi_analyzers.knowledge.tables.testing import Testing, clock

TESTING = Testing(
    function_names=Patterns("@test test_* test{A,B,C,D,E,F,G,H,I,L,M,N,O,P,R,S,T,U,V,W}*"),
    fixtures=Patterns("{setup,teardown}{,_file} {,oneTime}{setUp,SetUp,tearDown,TearDown}"),
    before=("setup_file", "setup", "oneTimeSetUp", "setUp"),
    after=("teardown", "tearDown"),
    skips=Patterns("skip startSkipping"),
    assertions=Patterns(
        "assert{,Not}{Equals,Same,Null,Contains} assert{True,False} {assert,refute}{,_*}"
    ),
    failures=Patterns("fail"),
    observers=Patterns(
        "$status $output $lines $stderr $? {assert,refute}_{success,failure,output,line}"
    ),
    idioms={"run": Patterns(f"run assert{{True,False}} {SHELLS}")},
    effects={
        "the network": Patterns(f"{DOWNLOADERS} ssh scp sftp nc aws gcloud az kubectl"),
        "a database": Patterns(DATABASES),
    },
    inputs=(clock("date"),),
    semantics=SEMANTICS,
)
