"""What a function's or an import's first line says, and the tree does not."""

import re

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.reach.sketcher import text_of_line

_MODIFIERS = re.compile(r"\s*(?:(?:public|private|protected|static|async|get|set)\s+)*")
_DEFAULT_IMPORT = re.compile(r"\s*import\s+([\w$]+)\s*(?:,|from\b)")


def passing_of(parameter: m.Parameter, code: Code) -> str:
    if not isinstance(parameter.target, m.Name):
        return "rest" if isinstance(parameter.target, m.Operator) else "either"
    name = re.escape(parameter.target.name)
    stars = re.search(rf"(?:^|[(,]|lambda)\s*(\*\*?){name}\b", text_of_line(parameter, code))
    return "either" if not stars else "rest" if stars[1] == "*" else "other keywords"


def modifiers_of(unit: m.Function, code: Code) -> tuple[str, ...]:
    words = _MODIFIERS.match(text_of_line(unit, code)) if unit.kind == "method" else None
    wrappers = code.knowledge.testing.semantics.wrappers
    return tuple(each for each in words[0].split() if each in wrappers) if words else ()


def default_of(statement: m.Import, code: Code) -> str | None:
    """The local name that an import gives to the module's default export."""
    found = _DEFAULT_IMPORT.match(text_of_line(statement, code))
    return found[1] if found and code.knowledge.naming.imports_are_paths else None
