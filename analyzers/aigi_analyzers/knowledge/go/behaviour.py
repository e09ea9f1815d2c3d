"""What library calls do, and how they fail."""

from aigi_analyzers.knowledge.go.calls import LOGGERS, LOGS, REQUESTS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.behaviour import Behaviour
from aigi_analyzers.knowledge.tables.values import Values

BEHAVIOUR = Behaviour(
    values=Values(
        pure=Patterns(
            "strings.{Trim*,To*,Replace,ReplaceAll,Split,Join,Repeat,Fields} strconv.Itoa"
            " fmt.{Sprint,Errorf} errors.New math.* slices.{Clone,Compact,Delete,Insert}"
        ),
        needs_items=Patterns("slices.{Max,Min}"),
        is_strict=True,
        characters_are_numbers=True,
    ),
    exits=Patterns(
        "os.Exit runtime.Goexit log.{Fatal,Panic}{,f,ln} {T,B,TB}().{Fatal,Fatalf,FailNow}"
    ),
    likely_exits=Patterns(f"{LOGGERS}.{{Fatal,Panic}}{{,f,ln}} {{T,B,TB}}().Skip{{,f,Now}}"),
    logs=Patterns(f"{LOGS} {{T,B,TB}}().Log{{,f}}"),
    length=Patterns("len"),
    may_be_null=Patterns("*.Find{,String}Submatch"),
    shrinks=frozenset({"cut out"}),
    unchecked_responses=Patterns(REQUESTS),
    response_bodies=frozenset({"Body"}),
    response_checks=frozenset({"StatusCode", "Status"}),
    maps_must_be_made=True,
    abstract=Patterns("interface"),
    cases_stand_alone=True,
    results_are_enforced=True,
)
