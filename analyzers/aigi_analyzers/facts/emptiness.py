"""Whether a variable of a script may be empty where it is used."""

from bisect import bisect_left
from collections import defaultdict
from itertools import islice

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.commands import commands_in, is_switched_on
from aigi_analyzers.facts.names import binder_of

_MOST_BINDINGS = 12


def may_be_empty(value: m.Node, code: Code, hops: int = 0) -> bool:
    """Nothing has given it some text, and nothing has looked."""
    if isinstance(value, m.Name):
        return _may_be_unset(value, code, hops)
    match value:
        case m.Literal(text):
            return text == ""
        case m.Template(parts):
            return all(may_be_empty(each, code, hops) for each in parts)
        case m.Logical(_, [*_, last]) | m.Assign(_, m.Node() as last):
            return may_be_empty(last, code, hops)
        case m.Opaque("scaffold"):
            return False
        case m.Call(m.Member(owner, method)):
            return method != "required" and may_be_empty(owner, code, hops)
    command = code.fact(commands_in).get(value)
    if command and command.match(code.knowledge.commands.paths_or_fails):
        return not is_switched_on("e", "errexit", value, code)
    return not (command and command.program in code.knowledge.commands.paths)


def _may_be_unset(name: m.Name, code: Code, hops: int) -> bool:
    if name.name in code.knowledge.commands.paths or hops > 2 or _was_looked_at(name, code):
        return False
    binders = [binder_of(e) for e in islice(code.names.reaching(name), _MOST_BINDINGS)]
    if not binders or isinstance(binders[0], m.Parameter):
        return not is_switched_on("u", "nounset", name, code)
    values = filter(None, (each.value for each in binders if isinstance(each, m.Assign)))
    return any(may_be_empty(each, code, hops + 1) for each in values)


def _was_looked_at(name: m.Name, code: Code) -> bool:
    """To count the arguments is to look at each."""
    subjects = (name.name, "$@") if name.name[1:].isdecimal() else (name.name,)
    return any(bisect_left(code.fact(_looks)[each], name.order) for each in subjects)


def _looks(code: Code) -> dict[str, list[int]]:
    """Where each variable is tested, or required to be set."""
    found: dict[str, list[int]] = defaultdict(list)
    for name in code.module.every(m.Name):
        holder = name.parent.parent if isinstance(name.parent, m.Member) else name.parent
        holder = (
            holder.parent if holder and getattr(name.parent, "name", "") == "optional" else holder
        )
        match holder:
            case m.Compare() | m.Switch() | m.Call(m.Name("test" | "=~") | m.Member(_, "required")):
                found[name.name].append(name.order)
    return found
