"""Text to a tree-sitter tree, and the ways in which that grammar differs from the others."""

import re
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import blocks_in, children_of
from aigi_analyzers.languages.parsed import at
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
_DIRECTIVE = re.compile(r"^[ \t]*+#[ \t]*+(\w+).*", re.MULTILINE)
# Or a file of thousands would take quadratic time.
_MOST_CONDITIONALS = 500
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
    """The grammar skips an `#else`. It is read unless it only fits in the first side's place."""
    if "#if" in source.text:
        arms = list(_arms(source.text))
        yield _CSHARP, "".join(a if is_first or _is_whole(a) else _blank(a) for a, is_first in arms)
    yield _CSHARP, source.text


def _arms(text: str) -> Iterator[tuple[str, bool]]:
    """The pieces between directives, and whether each is on the first side of every `#if`."""
    depth = later_at = 0
    for piece, directive in zip_longest(*[iter(_DIRECTIVE.split(text))] * 2):
        yield piece, not later_at
        if directive == "if":
            depth += 1
        elif directive in ("else", "elif"):
            later_at = later_at or depth
        elif directive == "endif":
            later_at, depth = (0 if later_at == depth else later_at), depth - 1


def part_arms(root: m.Function, text: str) -> None:
    """Only one arm of an `#if` is built, so each becomes a branch."""
    conditionals = _conditionals(text) if "#if" in text else []
    pending: list[m.Node] = [root] if conditionals else []
    for node in pending:
        pending += children_of(node)
        for block in () if node is root or isinstance(node, m.Class) else blocks_in(node):
            for lines, has_else in conditionals if block else ():
                if node.line < lines[0] and lines[-1] < node.end_line:
                    _branch(block, lines, has_else)


def _conditionals(text: str) -> list[tuple[list[int], bool]]:
    """The lines of each one's directives, and whether it has an `#else`. Inner ones come first."""
    found, unclosed = [], list[dict[int, str]]()
    for number, line in enumerate(text.split("\n"), 1):
        word = directive[1] if (directive := _DIRECTIVE.match(line)) else ""
        unclosed += [{}] * (word == "if")
        if unclosed and word in ("if", "elif", "else", "endif"):
            unclosed[-1][number] = word
            if word == "endif":
                words = unclosed.pop()
                found.append((list(words), "else" in words.values()))
    return found[:_MOST_CONDITIONALS]


def _branch(block: list[m.Node], lines: list[int], has_else: bool) -> None:
    arms = [[e for e in block if a < e.line and e.end_line < b] for a, b in pairwise(lines)]
    if not (inside := [each for arm in arms for each in arm]):
        return
    for each in inside:
        if isinstance(each, m.Assign):
            each.block_scoped = False
    otherwise = arms.pop() if has_else else None
    branches = [
        at(m.Branch(at(m.Opaque("build setting"), first), arm), first, last)
        for arm, (first, last) in zip(arms, pairwise(lines), strict=False)
    ]
    start = block.index(inside[0])
    block[start : start + len(inside)] = [at(m.If(branches, otherwise), lines[0], lines[-1])]


def _is_whole(piece: str) -> bool:
    code = NOT_CODE.sub("", piece).strip()
    is_balanced = code.count("{") == code.count("}") and code.count("(") == code.count(")")
    return is_balanced and code.endswith((";", "}")) and not code.startswith(("=", ".", "{"))


def _blank(piece: str) -> str:
    return "\n" * piece.count("\n")
