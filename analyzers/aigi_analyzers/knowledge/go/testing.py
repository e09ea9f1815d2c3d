"""Test idioms, and what a unit test cannot do for real."""

from aigi_analyzers.knowledge.go.semantics import SEMANTICS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.testing import Testing, chance, clock, disk, environment

_HANDLE = "{T(),B(),F(),TB(),*.T(),t}"
_TESTIFY = "{,*testify/}{assert,require}"
_SUITE = "{this,<this>}{,.Require(),.Assert()}"
_CHECKS = (
    "{Equal,NotEqual,Exactly,True,False,Nil,NotNil,Error,NoError,Len,Empty,NotEmpty,Contains,"
    "NotContains,Greater,Less,InDelta,ElementsMatch,Panics,Zero,Same,JSONEq,IsType}*"
)
_HTTP = "{net/,}http"

TESTING = Testing(
    function_names=Patterns("Test* Fuzz*"),
    entry_points=Patterns("main"),
    handles=frozenset({"T", "B", "F", "TB", "M"}),
    fixtures=Patterns("testing {Setup,TearDown}{Test,Suite} Example*"),
    before=("SetupSuite", "SetupTest"),
    after=("TearDownTest", "TearDownSuite"),
    cases=Patterns(f"{_HANDLE}.Run {_SUITE}.Run"),
    skips=Patterns(f"{_HANDLE}.Skip{{,f,Now}}"),
    assertions=Patterns(
        f"{_TESTIFY}{{,.New()}}.{_CHECKS} {_SUITE}.{_CHECKS} *.Assert{{Called,Expectations}}"
        " gotest.tools*/assert.*"
    ),
    failures=Patterns(f"{_HANDLE}.{{Error,Fatal}}{{,f}} {_HANDLE}.Fail{{,Now}}"),
    observers=Patterns("*.Assert{Called,Expectations} *{Recorder,Buffer}().{Code,Body,String}"),
    idioms={
        "case": Patterns("{T(),t,*Suite}.Run"),
        "expect error": Patterns(f"{_TESTIFY}.Panics*"),
        "inert": Patterns(f"{_TESTIFY}.*"),
    },
    keyboards=Patterns("os.Stdin"),
    effects={
        "the network": Patterns(
            f"{_HTTP}{{,.DefaultClient,.Client()}}.{{Get,Head,Post,PostForm,Do}}"
            " net.{Dial,DialTimeout,LookupHost} {net/,}smtp.SendMail *grpc.{Dial,NewClient}"
        ),
        "a database": Patterns("{,*/}{sql,sqlx,gorm,pgx,pgxpool,mongo}{,/v*}.{Open,Connect}"),
        "another process": Patterns("{os/,}exec.Command{,Context}"),
        "the keyboard": Patterns("fmt.Scan{,f,ln}"),
    },
    inputs=(
        clock("time.{Now,Since,Until}"),
        chance("{math/,}rand{,/v2}.{Int,Intn,IntN,Int31n,Int63n,Float32,Float64}"),
        environment("os.{Getenv,LookupEnv}", "os.Args"),
        disk("{os,io/ioutil,ioutil}.{Open,Create,ReadFile,WriteFile,ReadDir,Stat}"),
    ),
    semantics=SEMANTICS,
)
