"""What library calls do, and how they fail."""

from aigi_analyzers.knowledge.java.calls import LOGS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.behaviour import Behaviour, Raised
from aigi_analyzers.knowledge.tables.values import Values, giving

_CHANGES_TEXT = (
    "trim strip toLowerCase toUpperCase replace replaceAll replaceFirst substring concat"
)
_BIG = "Big{Integer,Decimal}()"
_MOMENT = "{Local{Date,Time,DateTime},ZonedDateTime,Instant,Duration}()"

BEHAVIOUR = Behaviour(
    values=Values(
        made_by={"text": Patterns("String.{valueOf,join}"), "truth": Patterns("Objects.equals")},
        methods={"text": giving(text=_CHANGES_TEXT, truth="contains startsWith endsWith")},
        # These objects never change, so their methods only work out another.
        pure=Patterns(
            f"Math.{{abs,min,max,pow,sqrt,floor,ceil,round}}"
            f" String().{{{_CHANGES_TEXT.replace(' ', ',')}}}"
            f" {_BIG}.{{add,subtract,multiply,divide,mod,pow,negate,abs,setScale}}"
            f" {_MOMENT}.{{plus,minus,with}}{{,Days,Weeks,Months,Years,Hours,Minutes,Seconds}}"
        ),
        needs_items=Patterns("Collections.{max,min}"),
        is_strict=True,
        indexers=frozenset({"get", "charAt"}),
        need_equals=frozenset({"String"}),
        characters_are_numbers=True,
        equals=frozenset({"equals"}),
        comparers=("equals", "compare", "regionMatches"),
    ),
    exits=Patterns("System.exit Runtime.getRuntime().{exit,halt}"),
    asserts_are_optional=True,
    logs=Patterns(f"{LOGS} *.printStackTrace"),
    length=Patterns("*.{length,size}"),
    may_be_null=Patterns(
        "File().{listFiles,list} System.{getenv,console} {HttpServlet,Servlet}Request()"
        ".{getParameter,getHeader,getCookies}"
    ),
    shrinks=frozenset({"remove", "removeFirst", "removeLast", "clear"}),
    grows=frozenset({"add", "addAll"}),
    changed_safely=Patterns("CopyOnWrite* Concurrent* *Blocking{Queue,Deque}"),
    fragile_loops=True,
    broad_errors=Patterns("Exception Throwable RuntimeException"),
    expects_error=Patterns("{,*.}{assertThrows,assertThrowsExactly,assertThatThrownBy}"),
    unchecked_responses=Patterns("{HttpClient(),HttpClient.new*()}.send"),
    response_checks=frozenset({"statusCode"}),
    response_bodies=frozenset({"body"}),
    results_are_enforced=True,
    raised=Raised(bad_index=("IndexOutOfBoundsException", "ArrayIndexOutOfBoundsException")),
)
