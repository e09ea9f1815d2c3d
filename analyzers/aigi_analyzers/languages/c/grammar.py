"""Text to a tree-sitter tree, and what an error in that tree may be taken to mean."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node as Raw

from aigi_analyzers.languages.c.lexing import MACRO_NAME, NOT_CODE, edited, masked, unmatched
from aigi_analyzers.languages.c.preprocessor import (
    Expander,
    Macro,
    Stripped,
    as_code,
    macros_in,
    strip_directives,
)
from aigi_analyzers.languages.c.repairs import Repairs
from aigi_analyzers.languages.parsed import ParseFault
from aigi_analyzers.languages.treesitter.parsing import (
    Grammar,
    best_tree,
    errors_in,
    first_fault,
    guarded,
)
from aigi_analyzers.source import Limits, Source

# The grammars accept these, but as something else: a class becomes a function.
_MARKED_CLASS = re.compile(
    rf"\b(?:class|struct)\s++((?:{MACRO_NAME}(?:\([^()]*+\))?\s++){{1,3}})"
    r"(?=(?!final\b)\w++\s*+(?:final\s*+)?(?:\{|:(?!:)))"
)
# With the star, the grammar reads `char *name(a) int a; { ... }` as a prototype and a block.
_OLD_DEFINITION = re.compile(
    r"(?<!\*)(\*++)(?=\s*+\w++\s*+\([\w\s,]++\)\s*+\w++[\s*]++\w[^;{}()]{0,80};)"
)
_REWRITES = {
    r"\bthis\s++(?=(?:const\s++)?auto\b)": "",
    r"\b(?:public|protected|private)\s++(?:slots|Q_SLOTS)\s*+:|\b(?:signals|Q_SIGNALS):": "public:",
    r"(?<=\bnew )const\b": "",
    r"\bemit\s++(?=\w)": "",
    r"(?<=[\w'])\s\.\.\.\s(?=[\w'][^,()\n]{0,40}[]:])": "+",  # case 1 ... 5:
    r"(?:->|(?<!\d)\.)\*(?=\s*+\w)": ".",  # a pointer to a member
    r"->\*(?=\s*+\()": "+",
    r"\b\w++::(?=\*)": "",
    r"(?:(?<=\.)|(?<=->))operator\s*+(?:\(\)|[^\w\s(]{1,3})": "operator_",
    r"(?<=[\w>])\s*+\*++(?=\s*+\[[^]])": "",  # new Node*[count]
    r"=\s*+\{\s*+\}(?=\s*+[,)])": "= 0",
    r"\busing\s++\w++::operator\s*+\(\)\s*+\.\.\.\s*+;": "",
    r"(?<=\))\s++static(?=\s*+(?:\{|->))": "",
    r"\bextern\s++(?=template\b)": "",
    r"(?m)^(?:export\s++)?(?:import|module)\b[\w \t.:<>]{0,80};|^export\b": "",
    r"\\(?=\n)": "",
}
# Such a macro may hold a bracket whose partner is written out.
_LONE_MACRO = re.compile(r"^[ \t]*+[A-Z][A-Z\d]*+_\w++(?:\(.*\)|;)?[ \t]*+$", re.MULTILINE)
_WHOLE_STATEMENT = re.compile(
    r"\s*+(?:return\b|break\b|continue\b|.*(?:=|\+\+|--|<<|>>|\w\(|\.\w))"
)
_MACRO_AT_AN_END = re.compile(rf"\A\s*+{MACRO_NAME}|\)\s*+{MACRO_NAME}")
_STARTS_STATEMENT = re.compile(rf"\s*+(?!{MACRO_NAME})[\w}}]")
_C, _CPP = Grammar("tree_sitter_c"), Grammar("tree_sitter_cpp")
_MOST_BUILDS = 8
_ONLY_IN_CPP = re.compile(
    r"\w::[\w~]|\btemplate\s*+<|\bnamespace\s++[\w{]|\bclass\s++\w++\s*+[:{]|\b(?:public|private):"
)


def clarified(text: str) -> str:
    """Less what would be misread with no error."""
    mask = masked(text)
    found = (*_MARKED_CLASS.finditer(mask), *_OLD_DEFINITION.finditer(mask))
    return edited(text, [(*each.span(1), " ") for each in found])


def eased(text: str) -> str:
    mask = masked(text)
    found = ((each, new) for old, new in _REWRITES.items() for each in re.finditer(old, mask))
    return edited(text, [(*each.span(), new) for each, new in found])


def unmatched_bracket(text: str, macros: list[Macro]) -> ParseFault | None:
    mask = masked(text)
    if (place := unmatched(mask)) is None or _LONE_MACRO.search(mask):
        return None
    if any(unmatched(masked(each.body)) is not None for each in macros):
        return None
    return ParseFault(text.count("\n", 0, place) + 1, f"unmatched `{mask[place]}`", certain=True)


def unclosed_string(text: str) -> ParseFault | None:
    for found in NOT_CODE.finditer(text):
        if found[0][0] == '"' and not found[0][1:].endswith('"'):
            line = text.count("\n", 0, found.start()) + 1
            return ParseFault(line, "a string is not closed", certain=True)
    return None


def missing_semicolon(text: str, root: Raw, grammar: Grammar) -> ParseFault | None:
    """Sure only if one semicolon, after what is plainly a statement, makes the whole file parse."""
    error = next(errors_in(root), root)
    start = 0
    mask, rows = masked(text), range(error.start_point.row - 2, error.start_point.row + 2)
    for row, line in enumerate(text.split("\n")[: rows.stop]):
        code = mask[start : start + len(line)].rstrip()
        end, start = start + len(code), start + len(line) + 1
        if row in rows and _lacks_one(code[-300:], mask[end : end + 300]):
            mended, _ = best_tree([(grammar, f"{text[:end]};{text[end:]}")])
            if not mended.has_error:
                return ParseFault(row + 1, "expected `;`", certain=True)
    return None


def _lacks_one(line: str, rest: str) -> bool:
    is_statement = _WHOLE_STATEMENT.match(line) and not _MACRO_AT_AN_END.search(line)
    return bool(is_statement and not line.endswith(";") and _STARTS_STATEMENT.match(rest))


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
