"""Test idioms, and what a unit test cannot do for real."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.python.calls import (
    BLOCKING_REQUESTS,
    CONNECTS,
    SHELLS,
    SPAWNS,
)
from aigi_analyzers.knowledge.python.semantics import SEMANTICS
from aigi_analyzers.knowledge.tables.semantics import pairs
from aigi_analyzers.knowledge.tables.testing import Testing, chance, clock, disk, environment

_VERBS = "get,post,put,patch,delete"

TESTING = Testing(
    function_names=Patterns("test test_* test{A,B,C,D,E,F,G,H,I,L,M,N,O,P,R,S,T,U,V,W}*"),
    fixtures=Patterns(
        "pytest{,_asyncio}.fixture{,()} {,async}{setUp,SetUp,tearDown,TearDown}{,Class}"
    ),
    skips=Patterns(
        "pytest.mark.{skip,xfail}{,()} unittest.{skip,expectedFailure}{,()} pytest.skip *.skipTest"
    ),
    conditional_skips=Patterns("{,*.}{skipif,skipIf,xfail}{,()}"),
    class_names=Patterns("Test*"),
    shared_marks=("pytestmark",),
    automatic_option="autouse",
    expectations_take_arguments=True,
    before=tuple(
        """setup_module setUpModule setup_function setUpClass setup_class setUp asyncSetUp
        setup_method""".split()
    ),
    after=("tearDown", "asyncTearDown", "teardown_method", "teardown_function"),
    shared_fixtures="conftest.py",
    assertions=Patterns("*.assert* pytest.{raises,warns}"),
    observers=Patterns(
        "*.assert_{called,awaited,any_call,has_calls,not_called}* *.{called,call_count,call_args}"
        " *.{call_args_list,mock_calls,readouterr,getvalue,read,read_text,read_bytes,exists}"
        " *.{isfile,isdir,is_file,is_dir,listdir} <caplog>.* *.assertLogs pytest.warns"
    ),
    idioms={
        "fixture": Patterns("pytest{,_asyncio}.fixture"),
        "rows": Patterns("pytest.mark.parametrize"),
        "row": Patterns("pytest.param"),
        "uses": Patterns("pytest.mark.usefixtures"),
        "expect error": Patterns("pytest.raises *.assertRaises"),
        "expect error and text": Patterns("*.assertRaisesRegex{,p}"),
        "suppress": Patterns("contextlib.suppress"),
        "patch now": Patterns("mocker.patch{,.object} monkeypatch.setattr"),
        "patch": Patterns("{,*.}patch{,.object}"),
        "patch entries": Patterns("{,*.}patch.dict"),
        "set entry": Patterns("monkeypatch.setitem"),
        "set environment": Patterns("monkeypatch.setenv"),
        "environment": Patterns("os.getenv os.environ.get"),
        "mock": Patterns("{,*.}{,Magic,Async,NonCallable,Property}Mock {,*.}mock_open"),
        "mock like": Patterns("{,*.}create_autospec"),
        "equal": Patterns("*.assert{,Not}Equal{,s}"),
        "contains": Patterns("*.assert{,Not}In"),
        "holds": Patterns("*.assert{True,False}"),
        "inert": Patterns("*.assert* mocker.spy inspect.* typing.* id vars dir"),
        "route": Patterns(f"*.{{route,{_VERBS}}}"),
    },
    mock_members=pairs("return_value:result side_effect:effect"),
    mock_options=pairs(
        "spec wraps:effect new:replacement name:other new_callable:other autospec:other"
    ),
    mocks_give_mocks=True,
    mocks=Patterns("{,*.}patch{,.object} *.setattr"),
    effects={
        "the network": Patterns(f"{BLOCKING_REQUESTS} smtplib.SMTP{{,_SSL}}"),
        "a database": Patterns(CONNECTS),
        "another process": Patterns(f"{SPAWNS} {SHELLS}"),
        "the keyboard": Patterns("input getpass.getpass sys.stdin.read{,line,lines}"),
    },
    servers=Patterns(
        "*.{mainloop,serve_forever,run_forever} uvicorn.run {app,<app>,flask.Flask()}.run"
    ),
    inputs=(
        clock(
            "time.{time,time_ns} datetime.datetime.{now,utcnow,today}"
            " datetime.date.today django.utils.timezone.now"
        ),
        chance(
            "{,numpy.}random.{random,rand,randn,randint,randrange,uniform,choice,choices}"
            " random.{sample,gauss,getrandbits}"
        ),
        environment("os.getenv", "os.environ", "sys.argv"),
        disk("open os.{listdir,path.exists,path.isfile} pandas.read_{csv,excel,json}"),
    ),
    semantics=SEMANTICS,
)
