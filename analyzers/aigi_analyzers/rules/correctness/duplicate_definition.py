"""A function, method or class is defined twice, and the first is never used."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code, last_name

# Any other decorator may keep the function, under a route or as an overload.
_PLAIN = frozenset({"staticmethod", "classmethod", "property", "dataclass"})


def _is_no_replacement(statement: m.Node, code: Code) -> bool:
    """ruff also reports a repeated import, which does no harm."""
    return statement not in code.fact(_replacements)


@rule(
    "correctness",
    "logic_consistency",
    "medium",
    fix="Delete one of the two, or rename it.",
    presumes="the first definition was meant to be used",
    codes="F811",
    acquits=_is_no_replacement,
)
def duplicate_definition(code: Code) -> Iterator[Fault]:
    """A function, method or class is defined twice, and the first is never used.

    The second silently replaces it, so a change to the first has no effect. Where the language
    refuses the second, the finding is `will-not-compile`.

    Bad (a.py):
        class Lamp:
            def dim(self, level):
                self.level = max(0, level)
            def dim(self, level):
                self.level = level
    Good (a.py):
        class Lamp:
            def dim(self, level):
                self.level = max(0, level)
    """
    if "ruff" in code.knowledge.engines:
        return
    refused = {each.line for each in code.module.refusals}
    for second, first in code.fact(_replacements).items():
        if second.line not in refused:
            yield Fault(second, f"`{first.name}` replaces the one on line {first.line}")


def _replacements(code: Code) -> dict[m.Node, m.Function | m.Class]:
    """Each definition that takes the place of one in the same block."""
    source, found = code.source, dict[m.Node, m.Function | m.Class]()
    if not code.knowledge.naming.last_definition_wins or source.form != "whole":
        return found
    # An answer or a notebook may show a function, and then a better one.
    is_told = source.context is not None or (source.name or "").endswith(".ipynb")
    latest: dict[object, m.Function | m.Class] = {}
    defined: list[m.Function | m.Class] = [*code.module.units[1:], *code.module.every(m.Class)]
    for each in sorted(defined, key=lambda each: each.order):
        if not code.flow.is_statement(each):
            continue
        # The tree does not keep the bare blocks and namespaces that tell two classes apart.
        is_scoped = isinstance(each, m.Class) and "ruff" not in code.knowledge.engines
        holder = each.parent
        if is_scoped or not isinstance(holder, m.Class if is_told else (m.Class, m.Function)):
            continue
        key = holder, each.name, each.modifiers
        first, latest[key] = latest.get(key), each
        # Nothing is lost with one that only held the name's place.
        if not first or all(type(part) is m.Placeholder for part in first.body):
            continue
        if each.name.isidentifier() and _is_plain(first) and _is_plain(each):
            found[each] = first
    return found


def _is_plain(definition: m.Function | m.Class) -> bool:
    return _PLAIN.issuperset(last_name(e.uncalled) for e in definition.decorators)
