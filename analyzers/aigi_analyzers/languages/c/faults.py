"""The syntax errors that no macro, and no gap in the grammars, can explain."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.languages.c.lexing import MACRO_NAME, NOT_CODE, masked, unmatched
from aigi_analyzers.languages.c.macros import Macro
from aigi_analyzers.languages.parsed import ParseFault
from aigi_analyzers.languages.treesitter.faults import errors_in
from aigi_analyzers.languages.treesitter.parsing import Grammar, best_tree
from aigi_analyzers.regexes import regex

# Such a macro may hold a bracket whose partner is written out.
_LONE_MACRO = regex(r"^[ \t]*+[A-Z][A-Z\d]*+_\w++(?:\(.*\)|;)?[ \t]*+$", re.MULTILINE)
_WHOLE_STATEMENT = regex(r"\s*+(?:return\b|break\b|continue\b|.*(?:=|\+\+|--|<<|>>|\w\(|\.\w))")
_MACRO_AT_AN_END = regex(rf"\A\s*+{MACRO_NAME}|\)\s*+{MACRO_NAME}")
_STARTS_STATEMENT = regex(rf"\s*+(?!{MACRO_NAME})[\w}}]")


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
