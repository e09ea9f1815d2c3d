"""Where code runs, as far as its own source shows: once for a developer, or to draw a screen.

Waiting and repeated work cost little in either place.
"""

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code

# Only the end of a path, since a project may lie in a folder of any name.
CHORE_PATH = regex(
    r"(?i)(?:^|/)(?:(?:migrations?|migrate)/v?\d|(?:alembic|migrations)/versions/"
    r"|management/commands/)[^/]*$"
)
_MIGRATION_STEPS = ({"upgrade", "downgrade"}, {"up", "down"})
_HOOK = regex(r"use[A-Z]")


def is_chore(code: Code) -> bool:
    """A migration or a management command. An answer can call its block anything."""
    if code.source.context is not None:
        return False
    return bool(CHORE_PATH.search(code.source.name or "")) or code.fact(is_migration)


def is_migration(code: Code) -> bool:
    """It has a step forward and a step back, which are for a tool to call."""
    units = (each for each in code.module.units[1:] if each not in code.callers)
    names = {name_of(each).lower() for each in units}
    is_compass = not names.isdisjoint(("left", "right"))
    return any(each <= names for each in _MIGRATION_STEPS) and not is_compass


def name_of(unit: m.Function) -> str:
    return unit.name.rpartition(".")[2]


def is_in_view(node: m.Node, code: Code) -> bool:
    """In a component or a hook, which handles no more items than fit on a screen."""
    if (code.source.name or "").endswith(code.knowledge.costs.view_files):
        return True
    around = (each for each in node.enclosing(m.Function) if each.parent)
    return any(_is_component(each, code) for each in around)


def _is_component(unit: m.Function, code: Code) -> bool:
    is_hook = bool(code.knowledge.costs.view_files and _HOOK.match(unit.name))
    return is_hook or unit in code.fact(_with_markup)


def _with_markup(code: Code) -> set[m.Function]:
    found: set[m.Function] = set()
    for unit in {each.unit for each in code.module.every(m.Opaque) if each.kind == "element"}:
        found.update(each for each in (unit, *unit.ancestors()) if type(each) is m.Function)
    return found
