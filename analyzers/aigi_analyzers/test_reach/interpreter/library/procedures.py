"""Library functions of the languages that have no methods for the job, or no exceptions."""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase

from aigi_analyzers.regexes import regex
from aigi_analyzers.test_reach.interpreter.library.methods import built_in_method
from aigi_analyzers.test_reach.interpreter.operations.comparing import equal, first_character
from aigi_analyzers.test_reach.interpreter.operations.containers import items_of, refill
from aigi_analyzers.test_reach.interpreter.operations.truths import EVEN
from aigi_analyzers.test_reach.interpreter.state.run import Run
from aigi_analyzers.test_reach.interpreter.state.values import (
    ABSENT,
    CONSTANTS,
    MOST_ITEMS,
    TEXT,
    UNKNOWN,
    Foreign,
    Instance,
    Key,
    Keywords,
    Row,
    Table,
    Value,
    constant,
    is_code_point,
    is_unknown,
    likely,
    plain_class,
    row,
)

_METHOD = "."
"""An operation that starts so is a method of the first argument."""
_OF_CHARACTER: dict[str, Callable[[str], Value]] = {
    "is_digit": str.isdigit, "is_letter": str.isalpha, "is_word": str.isalnum,
    "is_space": str.isspace, "is_upper": str.isupper, "is_lower": str.islower,
    "to_upper": lambda text: ord(text.upper()[0]), "to_lower": lambda text: ord(text.lower()[0]),
}  # fmt: skip
_WHOLE_NUMBER = regex(r"[-+]?[0-9]{1,18}")
_LARGEST_TABLE = 1_000


def library_function(run: Run, operation: str, given: Sequence[Value], _: Keywords) -> Value:
    if operation.startswith(_METHOD) and given:
        return built_in_method(run, given[0], operation[1:], given[1:], {})
    if operation in _OF_CHARACTER:
        code = first_character([*given, UNKNOWN][0])
        return _OF_CHARACTER[operation](chr(code)) if is_code_point(code) else likely(EVEN)
    for family in (_of_memory, _of_lists, _of_text, _of_commands):
        if (result := family(run, operation, given)) is not ABSENT:
            return result
    return ABSENT


def _of_memory(run: Run, operation: str, given: Sequence[Value]) -> Value:
    match operation, *given:
        case ["zeros" | "blanks", size]:
            lengths = size.contents.items if isinstance(size, Row) else (size,)
            return _filled(run, lengths, 0 if operation == "zeros" else UNKNOWN, _LARGEST_TABLE)
        case ["zeroed_memory" | "memory", *_]:
            filling = UNKNOWN if operation == "memory" else 0
            return Instance(plain_class(operation), cells={Key.FILLING: filling})
        case ["scramble", Row() as value, *_]:
            refill(run, value, [UNKNOWN] * len(value.contents.items), value.contents.is_open)
            return UNKNOWN
    return ABSENT


def _filled(run: Run, lengths: Sequence[Value], filling: Value, room: int) -> Value:
    if not lengths:
        return filling
    count = lengths[0]
    if not isinstance(count, int) or not 0 <= count <= min(room, MOST_ITEMS):
        return row((), is_open=True)
    run.spent += count // 4
    return row([_filled(run, lengths[1:], filling, room // count) for _ in range(count)])


def _of_lists(run: Run, operation: str, given: Sequence[Value]) -> Value:
    match operation, *given:
        case ["list_of" | "tuple_of", *listed]:
            return row(listed, operation.partition("_")[0])
        case ["present", value]:
            # An optional value is a list of one item at the most.
            return (
                row((), is_open=True) if is_unknown(value) else row([value] * (value is not None))
            )
        case ["appended", start, *more]:
            items, is_open = items_of(run, start or row(()))
            return row([*items, *more], is_open=is_open)
        case ["places", Row() | Table() as held]:
            items, is_open = items_of(run, held)
            return row(items if isinstance(held, Table) else range(len(items)), is_open=is_open)
        case ["equals", left, right]:
            return likely(equal(run, left, right))
        case ["steps", int(first), int(last)]:
            return row(range(first, last + 1)[: MOST_ITEMS + 1])
    return ABSENT


def _of_text(run: Run, operation: str, given: Sequence[Value]) -> Value:
    match operation, *given:
        case ["empty_text"] | ["empty_text", int()]:
            return ""
        case ["is_blank", None | str() as text]:
            return not (text or "").strip()
        case ["compare", str(left), str(right)]:
            return (left > right) - (left < right)
        case ["integer_or_error" | "parsed", str(text)]:
            return _parsed(run, text, is_pair=operation != "parsed")
    return ABSENT


def _parsed(run: Run, text: str, *, is_pair: bool) -> Value:
    number = int(text) if _WHOLE_NUMBER.fullmatch(text) else None
    if is_pair:
        return row([0, Foreign("Error()", True)] if number is None else [number, None], "tuple")
    if number is not None:
        return number
    # It may be a fraction.
    return Foreign(f"{run.semantics.failure}()", True) if text.isalpha() or not text else ABSENT


def _of_commands(_: Run, operation: str, given: Sequence[Value]) -> Value:
    words = [str(each) for each in given] if all(isinstance(e, CONSTANTS) for e in given) else None
    if operation == "echo":
        return given[0] if len(given) == 1 else TEXT if words is None else constant(" ".join(words))
    if operation == "test" and words is not None:
        return _tested(words)
    return False if operation == "failure" else ABSENT


def _tested(words: list[str]) -> Value:
    match words:
        case ["-z", word]:
            return not word
        case ["-n", word] | [word]:
            return bool(word)
        # Several stars could take long to fail.
        case [word, "==" | "=" | "!=" as operator, pattern] if pattern.count("*") < 3:
            return fnmatchcase(word, pattern) == (operator != "!=")
    return ABSENT
