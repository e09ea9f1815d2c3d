"""What the keys of a table are made of, and so how many there can be."""

from aigi_analyzers.big_o.inference import Inference
from aigi_analyzers.big_o.summary import CONSTANT, LINEAR, Growth
from aigi_analyzers.big_o.variables import Change
from aigi_analyzers.ir import model as m

_MOST_PARTS = 30


def key_count(change: Change, known: Inference) -> Growth:
    """How many different keys a change can use."""
    count = CONSTANT
    for part in key_parts(change, known):
        count = count.times(min(known.value(part).size, LINEAR))
    return count


def key_parts(change: Change, known: Inference) -> list[m.Node]:
    """The values that a key is made of, through tuples, strings, helpers and mixed radixes."""
    parts: list[m.Node] = []
    pending = list(change.keys or filter(None, [change.value]))
    for _ in range(_MOST_PARTS):
        if not pending:
            break
        key = pending.pop()
        if (inner := _made_of(known.code.names.value(key), known)) is not None:
            pending += inner
        elif not isinstance(key, m.Literal):
            parts.append(key)
    return parts


def _made_of(key: m.Node, known: Inference) -> list[m.Node] | None:
    match key:
        case m.Collection(_, inner) | m.Template(inner):
            return inner
        case m.Operator("+", [m.Operator("*" | "+"), _] as inner) if _is_packed(key):
            return inner
        case m.Operator("*", [part, _]) | m.Call(m.Member(m.Collection() as part, _)):
            return [part]
        case m.Call(_, arguments, keywords, constructs=True) if arguments or keywords:
            return [*arguments, *(each.value for each in keywords)]
        case m.Call(_, arguments) if arguments and key in known.callees.targets:
            return arguments
    return None


def _is_packed(total: m.Node) -> bool:
    """`row * width + column` stands for two indexes; `row + 1` for one."""
    while isinstance(total, m.Operator) and total.operator == "+":
        total = total.operands[0]
    return isinstance(total, m.Operator) and total.operator == "*"
