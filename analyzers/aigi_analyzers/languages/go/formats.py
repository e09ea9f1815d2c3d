"""Lower the patterns of `fmt` to templates."""

from functools import partial

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.literals import formatted
from aigi_analyzers.languages.treesitter.nodes import (
    implied,
)
from aigi_analyzers.regexes import regex

_VERB = regex(r"%%|%[-+# 0-9.*\[\]]*[a-zA-Z]")
_NUMBER_VERBS = "bdefgot"
_PATTERN_AT = {"fmt.Sprintf": 0, "fmt.Printf": 0, "fmt.Fprintf": 1}


def with_template(name: str, arguments: list[m.Node], raw: Raw) -> list[m.Node]:
    at = _PATTERN_AT.get(name, len(arguments))
    match arguments[at:]:
        case [m.Literal(str(pattern)), first, *rest] if "%[" not in pattern:
            text = formatted(pattern, [first, *rest], raw, _VERB, partial(_shown, raw))
            return [*arguments[:at], text]
        case [pattern, first, *rest]:
            return [*arguments[:at], placed(m.Template([pattern, first, *rest]), raw)]
    return arguments


def _shown(raw: Raw, verb: str, given: list[m.Node]) -> m.Node:
    """What stands in the place of `%d` is taken for a number."""
    if verb[-1] in _NUMBER_VERBS:
        return implied("type.digits", given, raw)
    return given[0] if len(given) == 1 else placed(m.Template(given), raw)
