"""Whether a digest is kept, or checked, as an account's password."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.cycles import first_reached
from aigi_analyzers.semantic.waits import round_trips, sql_of

_STORED = regex(r"(?i)pass(?:word|wd)|(?:pwd?|pass)_?hash|hashed_?(?:pwd?|pass)")
_RECORD = regex(r"(?i)user|account|member|admin|customer|login|auth|model|entity|^base$|document")
_CUTS = frozenset({"slice", "substr", "substring", "Substring"})
_MOST_PLACES = 60


def is_kept_as_password(digest: m.Call, code: Code) -> bool:
    """Follow it through variables and returns, to a name, a query or a comparison that says so."""
    places: list[m.Node] = [digest]
    match digest.callee:
        case m.Member(m.Name() as hasher) if code.flow.is_statement(digest):
            # It is fed in one statement, and read in another.
            places += code.uses(hasher)[: _MOST_PLACES - 1]
    senders = code.fact(_senders)
    places = first_reached(
        places, lambda each: [] if each.unit in senders else _onward(each, code), _MOST_PLACES
    )
    return any(_says_password(each, code) for each in places if each.unit not in senders)


def _senders(code: Code) -> set[m.Function]:
    """A client hashes a password as its server tells it to."""
    return {call.unit for call, trip in code.fact(round_trips).items() if trip == "request"}


def _says_password(value: m.Node, code: Code) -> bool:
    match value.parent:
        case m.Assign([target, *_]) if _stays_in_memory(target, code):
            return False
        case m.Assign([target, *_]) | m.Entry(target):
            names = [last_name(target)]
        case m.Return():
            names = [value.unit.name]
        case m.Compare(operands=operands):
            names = [last_name(each) for each in operands]
        case m.Call(callee) as call if value is not callee:
            names = [last_name(callee), sql_of(call, code), *map(last_name, call.arguments[:2])]
        case m.Member():
            return False
        case _:
            names = []
    return any(map(_STORED.search, (*names, value.name if isinstance(value, m.Name) else "")))


def _stays_in_memory(target: m.Node, code: Code) -> bool:
    """A variable, or a field of an object that is no account's record."""
    if not (isinstance(target, m.Member) and code.names.is_receiver(target.owner)):
        return isinstance(target, m.Name)
    classes = target.enclosing(m.Class)
    names = (name for each in classes for name in (each.name, *map(last_name, each.bases)))
    return not any(map(_RECORD.search, names))


def _onward(value: m.Node, code: Code) -> list[m.Node]:
    match parent := value.parent:
        case m.Assign([m.Name() as name, *_]):
            return [e for e in code.uses(name) if e.order > name.order and not parent.contains(e)]
        case m.Return():
            return [*code.callers.get(value.unit, ())]
        case m.Member(_, method):
            return [] if method in _CUTS else [parent]
        case m.Call() | m.Template() | m.Operator() | m.Collection() | m.Await():
            return [parent]
    return []
