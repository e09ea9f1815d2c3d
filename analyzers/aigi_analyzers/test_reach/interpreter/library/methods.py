"""Built-in methods of text and functions, and the way to those of lists and maps."""

from collections.abc import Sequence

from aigi_analyzers.test_reach.interpreter.library.callbacks import CALLBACK_OPERATIONS, over_items
from aigi_analyzers.test_reach.interpreter.library.lists import list_method
from aigi_analyzers.test_reach.interpreter.library.maps import table_method
from aigi_analyzers.test_reach.interpreter.operations import containers, indexing
from aigi_analyzers.test_reach.interpreter.operations.arithmetic import text_of
from aigi_analyzers.test_reach.interpreter.operations.containers import items_of, next_item
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.scopes import Closure
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    CONSTANTS,
    TEXT,
    UNKNOWN,
    Bound,
    Class,
    Instance,
    Key,
    Keywords,
    Method,
    Row,
    Table,
    Value,
    Wrapped,
    constant,
    likely,
    row,
)

# Those whose work and result are bounded by the size of their arguments.
_OF_TEXT = frozenset(
    """lower upper strip lstrip rstrip title capitalize casefold swapcase startswith endswith split
    rsplit splitlines partition rpartition replace find rfind count index isdigit isalpha isalnum
    isspace isupper islower isnumeric isdecimal isidentifier removeprefix removesuffix""".split()
)
_ON_TEXT = {"cut": "split", "position": "find"}


def built_in_method(
    run: Run, owner: Value, operation: str, given: Sequence[Value], keywords: Keywords
) -> Value:
    match operation, *given:
        case ["length"]:
            return containers.length(run, owner)
        case ["has", wanted, *_]:
            return likely(containers.contains(run, owner, wanted))
        case ["item", index]:
            return indexing.item(run, owner, index)
        case ["slice", *bounds]:
            return indexing.sliced(owner, *[*bounds, None, None][:2], None)
        case ["join", parts] | ["joined", parts]:
            return _joined(run, *((owner, parts) if operation == "join" else (parts, owner)))
        case [_, callback, *rest] if operation in CALLBACK_OPERATIONS:
            return over_items(run, operation, owner, callback, rest)
        case ["next"]:
            return next_item(run, owner, [])
    return _by_owner(run, owner, operation, given, keywords)


def _by_owner(
    run: Run, owner: Value, operation: str, given: Sequence[Value], keywords: Keywords
) -> Value:
    if isinstance(owner, str):
        return _of_text(run, owner, operation, given, keywords)
    if isinstance(owner, Row):
        return list_method(run, owner, operation, given, keywords)
    if isinstance(owner, Table):
        return table_method(run, owner, operation, given, keywords)
    return _of_function(run, owner, operation, given)


def _of_function(run: Run, owner: Value, operation: str, given: Sequence[Value]) -> Value:
    match operation, *given:
        case ["setter" | "deleter", function]:
            return Wrapped(operation, function)
        case ["allocate", Class() as kind, *_]:
            return Instance(kind)
        case ["register", Closure() as function]:
            return built_in_method(run, owner, operation, (UNKNOWN, function), {})
        case ["register", kind]:
            return Bound(Method(owner, operation), ABSENT, (kind,))
        case ["register", kind, function] if isinstance(owner, Closure):
            earlier = owner.cells.get(Key.OVERLOADS, ())
            run.put(owner.cells, Key.OVERLOADS, (*earlier, (kind, function)))
            return function
        case ["bind", receiver, *rest]:
            return Bound(owner, receiver, rest)
        case ["invoke", receiver, *rest]:
            return run.call(Bound(owner, receiver), *rest)
        case ["invoke_with", receiver, arguments]:
            return run.call(Bound(owner, receiver), *items_of(run, arguments).items)
    return UNKNOWN


def _joined(run: Run, glue: Value, parts: Value) -> Value:
    items, is_open = items_of(run, parts)
    is_known = not is_open and all(isinstance(each, str) for each in (glue, *items))
    return constant(glue.join(items)) if is_known else TEXT


def _of_text(
    run: Run, text: str, operation: str, given: Sequence[Value], keywords: Keywords
) -> Value:
    match operation, *given:
        case ["same", *_]:
            run.doubts += 1
            return text
        case ["cut", ""]:
            return row(text)
        case ["format", *_]:
            for each in (*given, *keywords.values()):
                text_of(run, each)
            return TEXT
    return _folded(run, text, _ON_TEXT.get(operation, operation), given, keywords)


def _folded(
    run: Run, text: str, operation: str, given: Sequence[Value], keywords: Keywords
) -> Value:
    plain = [each.contents.items if isinstance(each, Row) else each for each in given]
    if operation in _OF_TEXT and all(isinstance(e, CONSTANTS) for e in keywords.values()):
        try:
            return constant(getattr(text, operation)(*plain, **keywords))
        except ValueError:
            return run.fail("value")
        except (TypeError, OverflowError):
            pass
    return UNKNOWN
