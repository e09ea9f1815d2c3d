"""Lower the patterns of `fmt` to templates."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.go.lowering import implied
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.literals import formatted

_VERB = re.compile(r"%%|%[-+# 0-9.*\[\]]*[a-zA-Z]")
_NUMBER_VERBS = "bdefgot"
_PATTERN_AT = {"fmt.Sprintf": 0, "fmt.Printf": 0, "fmt.Fprintf": 1}


def with_template(name: str, arguments: list[m.Node], raw: Raw) -> list[m.Node]:
    at = _PATTERN_AT.get(name, len(arguments))
    match arguments[at:]:
        case [m.Literal(str(pattern)), first, *rest]:
            values = _as_shown([first, *rest], pattern, raw)
            return [*arguments[:at], placed(formatted(pattern, values, raw, _VERB), raw)]
        case [pattern, first, *rest]:
            return [*arguments[:at], placed(m.Template([pattern, first, *rest]), raw)]
    return arguments


def _as_shown(values: list[m.Node], pattern: str, raw: Raw) -> list[m.Node]:
    """What stands in the place of `%d` is taken for a number."""
    verbs = [each[-1] for each in _VERB.findall(pattern) if each != "%%"]
    if len(verbs) != len(values) or "[" in "".join(_VERB.findall(pattern)):
        return values
    return [
        implied("type.digits", [value], raw) if verb in _NUMBER_VERBS else value
        for verb, value in zip(verbs, values, strict=True)
    ]
