"""Whoever is given a variable's address may set it, so taking one is an assignment."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.inference import form_of
from aigi_analyzers.languages.go.lowering import GoLowering
from aigi_analyzers.languages.go.types import BASIC, NUMBERS
from aigi_analyzers.languages.treesitter.dispatch import has_token, placed, text_of
from aigi_analyzers.languages.treesitter.members import RECEIVER
from aigi_analyzers.languages.treesitter.nodes import (
    implied,
)
from aigi_analyzers.languages.treesitter.targets import as_target

SCANS = frozenset(f"fmt.{how}{form}" for how in ("Scan", "Fscan") for form in ("", "f", "ln"))


def address(lower: GoLowering, raw: Raw) -> m.Node:
    """A struct or a collection is changed in place, as the model allows of any that is passed."""
    place, kind = lower.inner(raw), form_of(lower, raw.child_by_field_name("operand")).name
    if not isinstance(place, m.Name) or kind not in BASIC or place.name == RECEIVER:
        return place
    return m.Assign([as_target(place, "write")], implied("type.shared", [lower.inner(raw)], raw))


def scanned(lower: GoLowering, name: str, given: list[Raw]) -> list[m.Node]:
    """The arguments of one of `SCANS`: each address is given what is read."""
    readers = [each for each in given[:1] if name.startswith("fmt.F") and _is_plain(each)]

    def filled(raw: Raw) -> m.Node:
        value: m.Node = implied(name, lower.all(readers), raw)
        if form_of(lower, raw).name in NUMBERS:
            value = implied("int", [value], raw)
        return placed(m.Assign([as_target(lower.inner(raw), "write")], value), raw)

    return [filled(each) if _is_address(each) else lower.node(each) for each in given]


def _is_address(raw: Raw) -> bool:
    return raw.type == "unary_expression" and has_token(raw, "&")


def _is_plain(reader: Raw) -> bool:
    return reader.type == "identifier" or text_of(reader) == "os.Stdin"
