"""What stands before the names of types, which lowering drops."""

import re
from collections import defaultdict

from tree_sitter import Node as Raw

from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.languages.treesitter.parsing import nodes_at

_MAY_BE_A_TYPE = re.compile(rb"\b[A-Z]|(?<=\[)[a-z]")
# A type parameter hides any class of its name.
_ANY_TYPE = {"", "?"}


def qualifiers_in(root: Raw, qualified: str) -> dict[str, set[str]]:
    """For each type, all that it is written after. `qualified` is the grammar's node for that."""
    found: dict[str, set[str]] = defaultdict(set)
    for name in nodes_at(_MAY_BE_A_TYPE, root):
        holder = name.parent or name
        if holder.type in ("type_parameter", "type_parameter_declaration"):
            found[text_of(name)] |= _ANY_TYPE
        elif name.type == "type_identifier":
            first = holder.named_child(0) if holder.type == qualified else name
            found[text_of(name)].add("" if first == name else text_of(first))
    return dict(found)
