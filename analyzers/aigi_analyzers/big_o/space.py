"""The memory that a piece of code takes: what it allocates, and what it adds to collections."""

from msgspec.structs import replace

from aigi_analyzers.big_o.amortisation import keeps_table
from aigi_analyzers.big_o.inference import Chain, Inference, product
from aigi_analyzers.big_o.memos import key_count
from aigi_analyzers.big_o.summary import FREE, LINEAR, Bound
from aigi_analyzers.big_o.variables import Change, Variable
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.operations import DataType
from aigi_analyzers.semantic.code import written

_HOLDERS = (m.Collection, m.Entry, m.Return, m.Function, m.Member)


def copies_held(node: m.Node, chain: Chain, known: Inference) -> Chain:
    """Of the repetitions around an allocation, those whose results are all held at once."""
    held: list[m.Node] = []
    for parent in node.ancestors():
        use = known.callees.uses.get(parent)
        if _collects(parent, node, known):
            held.append(parent)
        elif use and use.action in ("add", "put", "push") and use.subject and node in use.rest:
            return _lasting(use.subject, chain, held, known)
        elif isinstance(parent, m.Assign):
            return _assigned(parent.targets[0], chain, held, known)
        elif not (isinstance(parent, _HOLDERS) or (use and use.action in ("fill", "copy"))):
            break
        node = parent
    return tuple(each for each in chain if each.owner in held)


def _collects(parent: m.Node, node: m.Node, known: Inference) -> bool:
    if isinstance(parent, m.Loop):
        return parent.form == "comprehension" and node is not parent.iterable and is_built(parent)
    return known.callees.action(parent) == "copy" and isinstance(node, m.Function)


def _assigned(target: m.Node, chain: Chain, held: list[m.Node], known: Inference) -> Chain:
    if isinstance(target, m.Index):
        is_plain = not isinstance(target.key, (m.Operator, m.Slice))
        is_new_slot = known.value(target.key).size >= LINEAR and is_plain
        return _lasting(target, chain, held, known) if is_new_slot else ()
    if (kept := _kept_by(target, known)) is not None:
        return _lasting(kept, chain, held, known)
    return tuple(each for each in chain if each.owner in held)


def is_built(loop: m.Node) -> bool:
    while isinstance(loop, m.Loop) and loop.parent:
        loop = loop.parent
    return isinstance(loop, m.Collection) and loop.kind != "stream"


def _kept_by(name: m.Node, known: Inference) -> m.Node | None:
    """The collection that a local variable is later put into."""
    for use in known.code.uses(name)[:20] if isinstance(name, m.Name) else ():
        found = known.callees.uses.get(use.parent) if use.parent else None
        if found and found.action == "add" and use in found.rest:
            return found.subject
    return None


def _lasting(holder: m.Node, chain: Chain, held: list[m.Node], known: Inference) -> Chain:
    variable = known.variables.of(known.variables.path(holder)[0])
    return tuple(f for f in chain if f.owner in held or keeps_table(variable, f.owner, known))


def growth_by(variable: Variable, change: Change, chain: Chain, known: Inference) -> Bound:
    """How far the repetitions of one change make a collection grow."""
    use = known.callees.uses.get(change.node)
    holder, _ = known.variables.path((use and use.subject) or change.node.children[0])
    kind = known.value(holder).kind
    if not _lengthens(change, kind):
        return FREE
    total = product(each for each in chain if keeps_table(variable, each.owner, known))
    if change.how == "store" or kind == "set":
        total = replace(total, growth=min(total.growth, key_count(change, known)))
    elif total.growth.tier and any(e.how == "take" for e in known.variables.changes(variable)):
        # A stack that is emptied as it is filled holds one path, not every path.
        total = replace(total, growth=LINEAR)
    if not total.reasons:
        return total
    last = total.reasons[-1]
    text = f"{last.text}, adding to `{written(holder)}`"
    return replace(total, reasons=(*total.reasons[:-1], last._replace(text=text)))


def _lengthens(change: Change, kind: DataType | None) -> bool:
    match change:
        case Change(how="store"):
            return kind == "map"
        case Change(how="set", value=m.Literal(int(), None)):
            return False  # It moves a pointer.
    return change.how != "set" or kind in ("list", "text")
