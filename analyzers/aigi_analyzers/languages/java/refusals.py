"""Names that nothing can define, where a file shows all that is in scope."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module, Refusal

# Any of these brings in names that the tree does not show.
_HIDES_NAMES = re.compile(r"\bimport\s+static\s[\w.]+\*|\b(?:abstract|native|interface|enum)\s")
_IMPLIED = frozenset(
    """this super array toString equals hashCode getClass clone finalize notify notifyAll
    wait""".split()
)


def undefined_names(module: Module, text: str) -> Iterator[Refusal]:
    if _HIDES_NAMES.search(text):
        return
    known = {*_IMPLIED, *_declared(module)}
    for name in module.every(m.Name):
        is_unknown = name.name not in known and name.name[:1].islower()
        if is_unknown and _is_value(name) and _inherits_nothing(name):
            known.add(name.name)
            yield Refusal(name.line, f"`{name.name}` is not defined")


def _declared(module: Module) -> Iterator[str]:
    yield from (each.name for each in module.every(m.Name) if each.use == "declare")
    yield from (each.name for each in module.units)
    yield from (each.name for each in module.every(m.Class))
    yield from (alias for each in module.every(m.Import) for alias in each.aliases)
    fields = (target for each in module.every(m.Assign) for target in each.targets)
    yield from (each.name for each in fields if isinstance(each, m.Member))


def _is_value(name: m.Name) -> bool:
    """Not a type, a label of a switch, or the start of a package's name."""
    holder = name.parent
    while isinstance(holder, m.Member):
        if holder.name[:1].isupper() or holder.name in ("class", "new"):
            return False
        holder = holder.parent
    match name.parent:
        case m.Call(callee, constructs=True):
            return callee is not name
        case m.Operator("instanceof", [_, kind]):
            return kind is not name
    is_label = isinstance(holder, m.Collection) and isinstance(holder.parent, m.Case)
    return not is_label and not isinstance(holder, (m.Opaque, m.Case, m.Handler))


def _inherits_nothing(name: m.Name) -> bool:
    """An annotation on a class may generate members too."""
    owners = list(name.enclosing(m.Class))
    return bool(owners) and not any(each.bases or each.decorators for each in owners)
