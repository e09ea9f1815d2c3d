"""The steps that every front end on one grammar takes."""

import re
from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace
from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module
from aigi_analyzers.languages.parsed import Parsed, ParseFault, at
from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.languages.treesitter.parsing import (
    NOT_CODE,
    Grammar,
    as_comment,
    best_tree,
    check_text,
    comment_nodes,
    error_width,
    first_fault,
    guarded,
    uneven_in,
    unmatched_bracket,
    without_comments,
    without_inner_comments,
)
from aigi_analyzers.languages.treesitter.recovery import damage_in
from aigi_analyzers.source import Limits, Source

_PAIRS = ("{}", "()", "[]")
# One error may hide the next from the parser.
_MOST_REPAIRS = 6


def fault_by_brackets(root: Raw, source: Source) -> ParseFault | None:
    """An error is certain only where a bracket is unmatched, in the tree and in the text."""
    if (fault := first_fault(root)) is None:
        return None
    if unmatched := unmatched_bracket(root, uneven_in(source.text, _PAIRS)):
        return ParseFault(fault.line, f"unmatched `{unmatched}`", certain=True)
    return fault


class FrontEnd(Struct, frozen=True, kw_only=True):
    readings: Callable[[Source], Iterable[tuple[Grammar, str]]]
    """Grammars and texts to try in turn. A text may be eased, but must keep its lines."""
    top_level: Callable[[Raw], list[m.Node]]
    fault_in: Callable[[Raw, Source], ParseFault | None] = fault_by_brackets
    repair: Callable[[Raw], str | None] | None = None
    """Another text to try, where the tree shows that the grammar misread valid code."""
    rearrange: Callable[[m.Function, str], None] | None = None
    """Changes the tree, before it is indexed, by what only the text shows."""
    annotate: Callable[[Module, Raw, Source], None] | None = None
    """Adds what only the parser's tree shows. Like `fault_in`, it gets a text without comments."""
    not_code: re.Pattern[str] = NOT_CODE
    skips_comments: tuple[str, ...] = ()
    """The types of node whose lowering passes over a comment among their parts."""
    reads_text: bool = True
    """Whether those steps read the text even where the tree has no error."""

    def parse(self, source: Source, limits: Limits) -> Parsed:
        tree, grammar = self._tree(source, limits)
        comments = comment_nodes(tree, grammar)
        code = source
        if comments and (self.reads_text or tree.has_error):
            code = replace(source, text=without_comments(source.text, comments))
        fault = self.fault_in(tree, code)
        if fault and fault.certain:
            return Parsed(None, fault)
        if tree.has_error and comments:
            # The parser's recovery weighs the text that it skips, comments too.
            text = "\n" * tree.start_point.row + text_of(tree)
            tree, _ = best_tree([(grammar, without_comments(text, comments))])
        elif eased := without_inner_comments(tree, comments, self.skips_comments):
            plain, _ = best_tree([(grammar, eased)])
            tree = tree if plain.has_error else plain
        root = m.Function("<module>", body=self.top_level(tree), kind="module")
        at(root, 1, source.text.rstrip("\n").count("\n") + 1)
        if self.rearrange:
            self.rearrange(root, code.text)
        module = Module(root, list(map(as_comment, comments)))
        if self.annotate:
            self.annotate(module, tree, code)
        return Parsed(module, fault and replace(fault, damage=damage_in(tree)))

    def parses(self, source: Source, limits: Limits) -> bool:
        return not self._tree(source, limits)[0].has_error

    def _tree(self, source: Source, limits: Limits) -> tuple[Raw, Grammar]:
        check_text(source.text, limits, self.not_code)
        best = best_tree(guarded(self.readings(source), limits, self.not_code))
        for _ in range(_MOST_REPAIRS):
            if not (self.repair and (text := self.repair(best[0]))):
                break
            readings = self.readings(replace(source, text=text))
            tried = best_tree(guarded(readings, limits, self.not_code))
            if error_width(tried[0]) > error_width(best[0]):
                break
            best = tried
        return best
