"""Text to a tree-sitter tree, and the ways in which that grammar differs from the others."""

import re
from collections.abc import Iterator

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.treesitter.dispatch import Lowering, text_of
from aigi_analyzers.languages.treesitter.objects import ARRAY
from aigi_analyzers.languages.treesitter.parsing import Grammar
from aigi_analyzers.source import Source

_CSHARP = Grammar("tree_sitter_c_sharp")
NOT_CODE = re.compile(
    r"""//[^\n]* | /\*(?:[^*]++|\*(?!/))*+(?:\*/)? | "{3,}+(?:[^"]++|"(?!""))*+"*
    | @\$?"(?:[^"]++|"")*+"? | "(?:[^"\\\n]++|\\.?)*+"? | '(?:[^'\\\n]++|\\.?)*+'?
    | \[[^][\n]{0,40}\]""",
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = re.compile(r"[ \t]*#[ \t]*(\w+)")
# The grammar takes these for keywords, and so leaves them out of a node's named children.
_KEYWORD_VALUES = ("this", "base")
_WRAPPERS = ("nullable_type", "ref_type", "scoped_type", "pointer_type")


class CSharpLowering(Lowering):
    def optional(self, raw: Raw, field: str) -> m.Node | None:
        found = raw.child_by_field_name(field)
        if found and found.type in _KEYWORD_VALUES:
            return self.node(found)
        return super().optional(raw, field)

    def first(self, raw: Raw) -> m.Node | None:
        return next((self.node(each) for each in parts_of(self, raw)), None)


def parts_of(lower: Lowering, raw: Raw | None) -> list[Raw]:
    """The children that run."""
    return [
        each
        for each in (raw.children if raw else ())
        if (each.is_named and each.type not in lower.inert) or each.type in _KEYWORD_VALUES
    ]


def type_name(raw: Raw | None) -> str:
    """`List` for `System.Collections.Generic.List<int>?`."""
    while raw and raw.named_child_count:
        if raw.type in ("qualified_name", "alias_qualified_name"):
            raw = raw.named_children[-1]
        elif raw.type in (*_WRAPPERS, "generic_name", "primary_constructor_base_type"):
            raw = raw.named_children[0]
        else:
            return ARRAY if raw.type == "array_type" else "tuple"
    return text_of(raw)


def type_of(declaration: Raw, field: str = "type") -> str | None:
    name = type_name(declaration.child_by_field_name(field))
    return None if name in ("", "var", "dynamic") else name


def readings(source: Source) -> Iterator[tuple[Grammar, str]]:
    """Both sides of an `#if` are read where they make one program, and else the first."""
    yield _CSHARP, source.text
    if "#" in source.text:
        yield _CSHARP, "\n".join(_first_branches(source.text.split("\n")))


def _first_branches(lines: list[str]) -> Iterator[str]:
    depth = skipped_at = 0
    for line in lines:
        directive = found[1] if (found := _DIRECTIVE.match(line)) else ""
        if directive == "if":
            depth += 1
        elif directive in ("else", "elif"):
            skipped_at = skipped_at or depth
        elif directive == "endif":
            skipped_at, depth = (0 if skipped_at == depth else skipped_at), depth - 1
        yield "" if directive or skipped_at else line
