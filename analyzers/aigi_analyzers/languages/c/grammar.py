"""Text to a tree-sitter tree, and what an error in that tree may be taken to mean."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node as Raw

from aigi_analyzers.languages.c.directives import Stripped, strip_directives
from aigi_analyzers.languages.c.easing import clarified, eased
from aigi_analyzers.languages.c.faults import missing_semicolon, unclosed_string, unmatched_bracket
from aigi_analyzers.languages.c.lexing import NOT_CODE, masked
from aigi_analyzers.languages.c.macros import Expander, Macro, as_code, macros_in
from aigi_analyzers.languages.c.repairs import Repairs
from aigi_analyzers.languages.parsed import ParseFault
from aigi_analyzers.languages.treesitter.faults import first_fault
from aigi_analyzers.languages.treesitter.parsing import Grammar, best_tree, guarded
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import Limits, Source

_C, _CPP = Grammar("tree_sitter_c"), Grammar("tree_sitter_cpp")
_MOST_BUILDS = 8
_ONLY_IN_CPP = regex(
    r"\w::[\w~]|\btemplate\s*+<|\bnamespace\s++[\w{]|\bclass\s++\w++\s*+[:{]|\b(?:public|private):"
)


class Preprocessed:
    """One source on its way to the parser. Nothing is worked out before the limits are checked."""

    def __init__(self, source: Source, limits: Limits, build: int = 0) -> None:
        self._source, self._limits, self._build = source, limits, build

    @cached_property
    def stripped(self) -> Stripped:
        return strip_directives(self._source.text, self._limits, self._build)

    def other_builds(self) -> Iterator[tuple["Preprocessed", Raw]]:
        """The source as it is with each shorter arm of an `#if` that splits a statement."""
        for build in range(1, min(self.stripped.builds, _MOST_BUILDS)):
            other = Preprocessed(self._source, self._limits, build)
            yield other, best_tree(guarded(other.readings(self._source), self._limits, NOT_CODE))[0]

    def readings(self, _source: Source) -> Iterator[tuple[Grammar, str]]:
        yield self._grammar, self._text
        text = eased(self._text)
        names = {each.name for each in self._macros} - self._expander.functions
        repairs = Repairs(self._grammar, names, sees_headers=self.sees_headers)
        # One error can hide the next, so a second round looks at what is left.
        for _ in range(2):
            before, text = text, repairs.repaired(text, best_tree([(self._grammar, text)])[0])
            if text != self._text:
                yield self._grammar, text
            if text == before:
                break
        if self._grammar is _C and (self._source.name or ".h").endswith(".h"):
            yield _CPP, text

    @cached_property
    def called(self) -> set[str]:
        return set(re.findall(r"\b(\w++)\s*+\(", self._text))

    @cached_property
    def callbacks(self) -> set[str]:
        return set(re.findall(r"[{,=(]\s*+&?(\w++)\s*+(?=[},;)])", masked(self._text)))

    @cached_property
    def sees_headers(self) -> bool:
        included = (each.rest for each in self.stripped.directives if each.word == "include")
        is_header = (self._source.name or "").endswith((".h", ".hpp"))
        return is_header or any(
            '"' in each or "/" in each.removeprefix(" <bits/") for each in included
        )

    def function_macros(self) -> dict[str, str]:
        return {each.name: masked(each.body) for each in self._macros if each.role == "function"}

    def definitions(self) -> list[Raw]:
        """The macros that are constants and functions, as far as they parse."""
        if not (text := as_code(self._macros)):
            return []
        tree, _ = best_tree([(self._grammar, self._expander.expanded(text))])
        return [each for each in tree.named_children if not each.has_error]

    def fault_in(self, root: Raw, source: Source) -> ParseFault | None:
        if (fault := first_fault(root)) is None or self.stripped.splits_brackets:
            return fault or self._arms_left_out()
        is_plain = (
            not self.sees_headers and "#" not in masked(self._text) and source.form == "whole"
        )
        return (
            (is_plain and unclosed_string(self._text))
            or unmatched_bracket(self._text, self._macros)
            or (is_plain and missing_semicolon(self._text, root, self._grammar))
            or fault
        )

    def _arms_left_out(self) -> ParseFault | None:
        if self.stripped.builds <= _MOST_BUILDS:
            return None
        arm = Preprocessed(self._source, self._limits, _MOST_BUILDS).stripped.chosen[0]
        return ParseFault(arm.first_line, "an `#if` splits a statement too many ways", False)

    @cached_property
    def _macros(self) -> list[Macro]:
        return macros_in(self.stripped.directives)

    @cached_property
    def _expander(self) -> Expander:
        return Expander(self._macros, self.stripped.text)

    @cached_property
    def _text(self) -> str:
        return clarified(self._expander.expanded(self.stripped.text)) + "\n"

    @cached_property
    def _grammar(self) -> Grammar:
        is_cpp = self._source.language == "cpp" or _ONLY_IN_CPP.search(masked(self._text))
        return _CPP if is_cpp else _C
