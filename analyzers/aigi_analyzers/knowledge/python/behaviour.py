"""What library calls do, and how they fail."""

from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.python.calls import (
    VERBS,
)
from aigi_analyzers.knowledge.python.values import VALUES
from aigi_analyzers.knowledge.tables.behaviour import Behaviour, Raised

BEHAVIOUR = Behaviour(
    values=VALUES,
    exits=Patterns("sys.exit os.{_exit,abort} exit quit {flask,quart,werkzeug.exceptions}.abort"),
    likely_exits=Patterns(
        "os.exec{l,v}{,p,e,pe} {,*.}assert_never pytest.{fail,skip,xfail,exit}"
        " {<self>,self}.{fail,skipTest} argparse.ArgumentParser().{error,exit}"
    ),
    never_returns=frozenset({"NoReturn", "Never"}),
    plain_scopes=Patterns("{,*.}open tempfile.* {,*.,*_,<}lock{,>} threading.{,R}Lock"),
    logs=Patterns(
        "print traceback.print_exc *{log,Log,LOG}*.{debug,info,warn,warning,error,exception}"
    ),
    length=Patterns("len"),
    may_be_null=Patterns("re.{match,search,fullmatch} re.compile().{match,search,fullmatch}"),
    returns_nothing=frozenset({"sort", "reverse", "append", "extend", "insert", "remove"}),
    pure_text_methods=frozenset({"strip", "lstrip", "rstrip", "upper", "lower", "replace"}),
    shrinks=frozenset({"remove", "pop", "discard", "popitem"}),
    grows=frozenset({"append", "insert", "add"}),
    tasks=Patterns("asyncio.{sleep,wait,wait_for,to_thread,open_connection}"),
    fragile_loops=True,
    removal_only_skips=True,
    lazy_tasks=True,
    task_methods=frozenset(
        "close send throw __await__ cr_await cr_code cr_frame cr_running".split()
    ),
    cases_stand_alone=True,
    break_leaves_switch=False,
    broad_errors=Patterns("Exception BaseException"),
    interrupts_are_raised=True,
    error_suppressors=Patterns("contextlib.suppress suppress"),
    expects_error=Patterns("{,*.}{raises,assertRaises,assertRaisesRegex}"),
    unchecked_responses=Patterns(f"{{requests,httpx}}.{VERBS}"),
    response_checks=frozenset({"raise_for_status", "status_code", "ok", "is_success"}),
    abstract=Patterns(
        "{,*.}{abstractmethod,abstractproperty,overload,Protocol,ABCMeta,ABC}"
        " {,*.,<}hookspec{,(),>,>()} *HookspecMarker(){,()} zope.interface.Interface"
        " {,*.}singledispatch{,method}"
    ),
    script_guard=Patterns("__name__"),
    types_guard=Patterns("{,*.}TYPE_CHECKING"),
    raised=Raised(
        bad_index=("IndexError",),
        no_items=("IndexError", "ValueError", "LookupError", "StatisticsError"),
        zero_divisor=("ZeroDivisionError",),
        no_value=("AttributeError",),
        bad_type=("TypeError",),
        bad_name=("NameError",),
        too_deep=("RecursionError",),
        endings=("IndexError", "StopIteration", "KeyError", "EOFError", "KeyboardInterrupt"),
        probes=("TypeError", "ValueError", "AttributeError", "ZeroDivisionError", "OverflowError"),
    ),
    declaration_files=(".pyi",),
    command_groups=Patterns("*.group* typer.Typer().callback()"),
)
