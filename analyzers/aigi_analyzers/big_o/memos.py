"""Tables that keep a search from doing anything twice, and how many states they can hold."""

from collections.abc import Iterator

from msgspec import Struct

from aigi_analyzers.big_o.arithmetic import literal, spelling
from aigi_analyzers.big_o.inference import Inference, multiplied
from aigi_analyzers.big_o.summary import CONSTANT, EXPONENTIAL, LINEAR, Growth
from aigi_analyzers.big_o.variables import Change, Variable
from aigi_analyzers.ir import model as m

_ATTEMPTS = frozenset({m.Switch, m.Try, m.Assign, m.Logical})
_MOST_PARTS = 30


class Memo(Struct, frozen=True):
    variable: Variable
    table: m.Node
    keys: list[m.Node]
    is_undone: bool
    """Each mark is taken back afterwards, as in backtracking."""
    is_flag: bool
    """It says that a state was seen, and holds no result for it."""


def memos_in(scope: m.Node, steps: list[m.Call], known: Inference) -> list[Memo]:
    """The tables that a scope both tests and writes. `steps` are where its search goes on."""
    found: dict[Variable, Memo] = {}
    for table in _tested(scope, known):
        variable = known.variables.of(table)
        changes = known.variables.changes(variable, scope)
        if variable in found or _is_remade(variable, scope, known):
            continue
        written = [each for each in changes if each.how in ("store", "add")]
        if written:
            is_flag = written[-1].how == "add" or isinstance(written[-1].value, m.Literal)
            keys, is_undone = _key_parts(written[0], known), _is_undone(changes, steps, known)
            found[variable] = Memo(variable, table, keys, is_undone, is_flag)
    return list(found.values())


def _is_remade(variable: Variable, scope: m.Node, known: Inference) -> bool:
    """A table made afresh in the scope remembers nothing, unless that only fills in a default."""
    return any(
        each.operator == "="
        and not isinstance(each.node.parent, m.Branch)
        and variable not in known.variables.read_in(each.value)
        for each in known.variables.settings(variable, scope)
    )


def _tested(scope: m.Node, known: Inference) -> Iterator[m.Node]:
    for node in known.code.module.subtree(scope)[:3000]:
        if isinstance(node, (m.Branch, m.Conditional)):
            yield from _looked_into(node.test, known, hops=1)
        elif isinstance(node, m.Loop):
            for test in node.filters:
                yield from _looked_into(test, known, hops=1)
        elif type(node) in _ATTEMPTS and (attempt := _attempted_by(node)):
            yield from _looked_into(attempt, known, hops=0)


def _attempted_by(node: m.Node) -> m.Node | None:
    """A look-up that is tried, with something else to do if it finds nothing."""
    match node:
        case (
            m.Switch(m.Call() as attempt)
            | m.Try([m.Return() as attempt, *_], [_, *_])
            | m.Assign([attempt, *_], _, "??" | "or")
            | m.Logical("??" | "or", [attempt, *_])
        ):
            return attempt
    return None


def _looked_into(test: m.Node, known: Inference, hops: int) -> Iterator[m.Node]:
    for node in known.code.module.subtree(test)[:200]:
        match node:
            case m.Compare(("in" | "not in",), [_, table]) | m.Operator("in", [_, table]):
                yield known.variables.path(table)[0]
            case m.Index() | m.Call():
                table, keys = known.variables.path(node)
                if keys:
                    yield table
                elif (use := known.callees.uses.get(node)) and use.action in ("search", "add"):
                    yield from filter(None, [use.subject])
            case m.Name() if hops and (value := known.code.names.value(node)) is not node:
                if isinstance(value, (m.Index, m.Call, m.Compare)):
                    yield from _looked_into(value, known, hops - 1)


def _is_undone(changes: list[Change], steps: list[m.Call], known: Inference) -> bool:
    if not steps:
        return False
    before = [each for each in changes if each.node.order + each.node.size <= steps[-1].order]
    after = (each for each in changes if each.node.order >= steps[0].order)
    return any(each.how == "take" or _undoes(each, before, known) for each in after)


def _undoes(change: Change, earlier: list[Change], known: Inference) -> bool:
    if change.how != "store" or not _restores(change, known):
        return False
    keys = [spelling(key, known) for key in change.keys]
    others = (each for each in earlier if each is not change)
    return any([spelling(key, known) for key in each.keys] == keys for each in others)


def _restores(change: Change, known: Inference) -> bool:
    """Whether a store may put back what was there, and is no result or later state."""
    if change.operator != "=":
        return change.operator in ("-", "^") or literal(change.value, known) == 1
    value = known.code.names.value(change.value) if change.value else None
    if isinstance(value, m.Literal):
        return not value.value or isinstance(value.value, str)
    return isinstance(value, m.Index) or (literal(value, known) or 0) < 0


def memos_of_recursion(unit: m.Function, calls: list[m.Call], known: Inference) -> list[Memo]:
    """The tables that are keyed by the state of a recursion, and are not just its data."""
    given = [each for call in calls for each in call.arguments]
    state = set(known.variables.read_in_any([*given, *(each.target for each in unit.parameters)]))
    memos = memos_in(unit, calls, known)
    return [each for each in memos if each.is_undone or _is_keyed_by(state, each, calls, known)]


def _is_keyed_by(state: set[Variable], memo: Memo, calls: list[m.Call], known: Inference) -> bool:
    match memo.table.parent:
        case m.Index(_, m.Name() as at) if known.variables.of(at) not in state:
            # What a loop without a recursive call goes through is data.
            loop = known.value(at).one_of
            if isinstance(loop, m.Loop) and not any(map(loop.contains, calls)):
                return False
    copied = (each for each in map(known.code.names.value, memo.keys) if type(each) is m.Name)
    return not state.isdisjoint(known.variables.read_in_any([*memo.keys, *copied]))


def states_of(
    keys: list[m.Node], unit: m.Function, calls: list[m.Call], known: Inference
) -> Growth:
    """How many different values a key can take in the course of one recursion."""
    parameters = {known.variables.of(each.target): each for each in known.callees.parameters(unit)}
    count = CONSTANT
    for key in keys:
        read = [parameters[each] for each in known.variables.read_in(key) if each in parameters]
        if known.code.names.is_receiver(key):
            continue
        if read and isinstance(key, (m.Name, m.Conditional, m.Operator, m.Slice, m.Call)):
            count = count.times(max(_range_of(each, calls, known) for each in read))
        elif known.value(key).size != CONSTANT:
            count = count.times(LINEAR)
    return count


def _range_of(parameter: m.Parameter, calls: list[m.Call], known: Inference) -> Growth:
    """A flag has two values, a number as many as the input is long, and a set of bits 2^n."""
    own = known.variables.of(parameter.target)
    given = (known.callees.argument(call, parameter) for call in calls)
    return max((_range_through(each, own, known) for each in given), default=CONSTANT)


def _range_through(given: m.Node | None, own: Variable | None, known: Inference) -> Growth:
    if given is None or known.variables.of(given) == own:
        operators = {each.operator for each in known.variables.settings(own)}
        return EXPONENTIAL if operators & {"|", "^"} else LINEAR if operators else CONSTANT
    match known.code.names.value(given):
        case m.Operator("-", [m.Literal(), _]) | m.Operator("^", [_, m.Literal()]):
            return CONSTANT
        case m.Operator("|" | "^" | "&" | "+" | "-", [_, bit]) if known.value(bit).size.tier:
            return EXPONENTIAL
        case m.Operator("|" | "^", [_, bits]):
            return CONSTANT if known.value(bits).size == CONSTANT else EXPONENTIAL
    return CONSTANT if known.value(given).size == CONSTANT else LINEAR


def key_count(change: Change, known: Inference) -> Growth:
    """How many different keys a change can use."""
    return multiplied(min(known.value(each).size, LINEAR) for each in _key_parts(change, known))


def _key_parts(change: Change, known: Inference) -> list[m.Node]:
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
        case m.Call(constructs=True, passed=passed) if passed:
            return passed
        case m.Call(_, arguments) if arguments and key in known.callees.targets:
            return arguments
    return None


def _is_packed(total: m.Node) -> bool:
    """`row * width + column` stands for two indexes; `row + 1` for one."""
    while isinstance(total, m.Operator) and total.operator == "+":
        total = total.operands[0]
    return isinstance(total, m.Operator) and total.operator == "*"
