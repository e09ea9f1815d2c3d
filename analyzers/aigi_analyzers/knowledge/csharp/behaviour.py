"""What library calls do, and how they fail."""

from aigi_analyzers.knowledge.csharp.calls import HTTP, LOGS
from aigi_analyzers.knowledge.patterns import Patterns
from aigi_analyzers.knowledge.tables.behaviour import Behaviour, Raised
from aigi_analyzers.knowledge.tables.values import Values, giving

_CHANGES_TEXT = "Trim TrimStart TrimEnd ToLower ToUpper Replace Substring Insert Remove PadLeft"

BEHAVIOUR = Behaviour(
    values=Values(
        made_by={"text": Patterns("{string,String}.{Join,Concat}")},
        methods={"text": giving(text=_CHANGES_TEXT, truth="Contains StartsWith EndsWith")},
        # Text and dates never change, and a query does nothing until it is gone through.
        pure=Patterns(
            "Math.{Abs,Min,Max,Pow,Sqrt,Floor,Ceiling,Round}"
            f" {{string,String}}().{{{_CHANGES_TEXT.replace(' ', ',')}}}"
            " DateTime{,Offset}().Add{,Days,Months,Years,Hours,Minutes,Seconds}"
            " {List,IList,IEnumerable,array}().{OrderBy,OrderByDescending,Where,Select,Distinct}"
        ),
        filters=Patterns("*.Where"),
        is_strict=True,
        characters_are_numbers=True,
        equals=frozenset({"Equals"}),
    ),
    exits=Patterns("Environment.{Exit,FailFast} ExceptionDispatchInfo*.Throw"),
    likely_exits=Patterns("ThrowHelper.*"),
    never_returns=frozenset({"DoesNotReturn"}),
    logs=Patterns(LOGS),
    length=Patterns("*.{Length,Count}"),
    may_be_null=Patterns("*.{First,Single,Last}OrDefault Environment.GetEnvironmentVariable"),
    shrinks=frozenset({"Remove", "RemoveAt", "Clear"}),
    grows=frozenset({"Add", "AddRange", "Insert"}),
    fragile_loops=True,
    tasks=Patterns(f"{HTTP}.*Async File.*Async"),
    impatient=frozenset({"ForEach"}),
    task_methods=frozenset(
        """Result Wait WaitAsync GetAwaiter ConfigureAwait ContinueWith AsTask Status Exception Id
        IsCompleted IsCompletedSuccessfully IsFaulted IsCanceled Unwrap Dispose""".split()
    ),
    broad_errors=Patterns("Exception SystemException"),
    expects_error=Patterns("Assert.Throws*"),
    unchecked_responses=Patterns(f"{HTTP}.{{Get,Post,PostAsJson,Put,Delete,Send}}Async"),
    response_checks=frozenset({"EnsureSuccessStatusCode", "IsSuccessStatusCode", "StatusCode"}),
    response_bodies=frozenset({"Content"}),
    results_are_enforced=True,
    raised=Raised(bad_index=("IndexOutOfRangeException", "ArgumentOutOfRangeException")),
)
