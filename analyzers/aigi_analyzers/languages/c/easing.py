"""Take out what the grammars stumble on in valid code: mostly macros from other files."""

import re
from collections.abc import Iterator

from aigi_analyzers.languages.c.lexing import Edit, edited, masked, partners

_MACRO_NAME = r"(?:_*+[A-Z][A-Z\d]*+(?:_[A-Z\d]*+)*+(?<=\w\w)|__\w++|_[A-Z]\w++|(?:PRI|SCN)\w++)\b"
_MACRO = re.compile(rf"\b{_MACRO_NAME}(\s*+\()?")
# The grammars accept these, but as something else: a class becomes a function.
_MARKED_CLASS = re.compile(
    rf"\b(?:class|struct)\s++((?:{_MACRO_NAME}(?:\([^()]*+\))?\s++){{1,3}})"
    r"(?=(?!final\b)\w++\s*+(?:final\s*+)?(?:\{|:(?!:)))"
)
_REWRITES = [
    (re.compile(pattern), new)
    for pattern, new in (
        (r"\bthis\s++(?=(?:const\s++)?auto\b)", ""),
        (r"\b(?:public|protected|private)\s++(?:slots|Q_SLOTS)\s*+:|\bsignals\s*+:", "public:"),
        (r"\bemit\s++(?=\w)", ""),
        (r"(?<=\w)\s\.\.\.\s(?=[\w'])|(?<=')\s\.\.\.\s", "+"),
        (r"(?:->|\.)\*(?=\s*+\w)(?<!\d\.\*)", "."),
        (r"=\s*+\{\s*+\}(?=\s*+[,)])", "= 0"),
        (r"\bextern\s++(?=template\b)", ""),
        (r"(?m)^(?:export\s++)?(?:import|module)\b[\w\s.:<>]{0,80};|^export\b", ""),
        (r"\\(?=\n)", ""),
    )
]
_TYPE_ARGUMENT = re.compile(
    r"(?<=[(,])\s*+(?:(?:const|struct|union|enum|unsigned|signed|long)\s++)*+\w++[\s*]*+(?=[,)])"
)
_TAKES_TYPES = re.compile(r"(?:[=(,?]|\breturn)\s*+(?!sizeof\b)\w++\s*+\(|\bva_arg\s*+\(")
_NEXT = re.compile(r"\s*+(\w++|::|\S?)")
_LAST = re.compile(r"(?:\w+|\S)\Z")
_DECLARATION = re.compile(r"\s*+~?[\w:]++(?:<[^;{}()]*>)?(?:[\s*&]++[\w:~]|\s*+\[)")
_LEADS_TO_VALUE = frozenset("return case else do goto throw new delete sizeof co_return".split())
_QUALIFIERS = frozenset(
    """const static extern inline typedef struct union enum class volatile register constexpr
    virtual explicit friend typename public private protected using namespace""".split()
)
_STARTS = ("", ";", "{", "}", ":")
_NEAR = 200


def without_marks_on_classes(text: str) -> str:
    found = _MARKED_CLASS.finditer(masked(text))
    return edited(text, [(*each.span(1), "") for each in found])


def eased(text: str) -> str:
    mask = masked(text)
    ends = partners(mask)
    rewrites = [(*found.span(), new) for old, new in _REWRITES for found in old.finditer(mask)]
    return edited(text, [*rewrites, *_macro_edits(mask, ends), *_type_arguments(mask, ends)])


def _macro_edits(mask: str, ends: dict[int, int]) -> Iterator[Edit]:
    before, done = "", 0
    for found in _MACRO.finditer(mask):
        start = found.start()
        if start < done:
            continue
        end = ends.get(found.end() - 1, found.end()) if found[1] else found.end()
        between = mask[max(done, start - 10 * _NEAR) : start].rstrip()
        if last := _LAST.search(between[-40:]):
            before = last[0]
        new = _replacement(before, mask[end : end + _NEAR], mask, start, is_call=bool(found[1]))
        if new is not None:
            yield start, end, new
            done = end


def _replacement(before: str, rest: str, mask: str, start: int, *, is_call: bool) -> str | None:
    """What to write for a macro, judged by its neighbours. None leaves it."""
    after = _NEXT.match(rest)[1]  # type: ignore[index]
    if '"' in (before, after) and not _DECLARATION.match(rest):
        return " "
    if before in _LEADS_TO_VALUE or after == "::":
        return None
    if before in (")", "]", "noexcept", "override") or (before == "const" and after in ";{"):
        return " " if _ends_declarator(mask, start) else None
    if before in _STARTS or before in _QUALIFIERS or before == ">":
        return _before_declaration(before, rest, after, is_call=is_call)
    return _within_declaration(before, after, is_call=is_call)


def _before_declaration(before: str, rest: str, after: str, *, is_call: bool) -> str | None:
    if _DECLARATION.match(rest) or after in _QUALIFIERS - {"const"} or after in ("template", "#"):
        return " " if not is_call or before in _STARTS else None
    is_alone = rest.lstrip(" \t").startswith("\n") and before in _STARTS
    if after in ("", "}") or (is_alone and after in ("if", "for", "while", "return", "switch")):
        return " " if is_alone and before != "{" else None
    if not (after[:1].isalpha() or after[:1] == "_") or not is_call:
        return None
    return " " if is_alone and _MACRO.match(after) else " int "


def _within_declaration(before: str, after: str, *, is_call: bool) -> str | None:
    """As in `int WINAPI main(`, `char FAR *p` and `int count UNUSED;`."""
    is_after_type = before.isidentifier() or before in "*&"
    if is_after_type and after.isidentifier() and after not in ("const", "override", "noexcept"):
        return None if is_call and before in "*&" else " "
    return " " if before.isidentifier() and after == "*" and not is_call else None


def _ends_declarator(mask: str, start: int) -> bool:
    """Whether a macro follows a function's parameters, and not a cast or a condition."""
    line = re.split(r"[;{}]", mask[max(0, start - 3 * _NEAR) : start])[-1]
    return not re.search(r"\b(?:if|for|while|return|else|case)\b|^[^(]*=|^\s*[\w.>-]*\s*\(", line)


def _type_arguments(mask: str, ends: dict[int, int]) -> Iterator[Edit]:
    """`va_arg(list, char *)`: a macro may be given a type where a value belongs."""
    for call in _TAKES_TYPES.finditer(mask):
        start = call.end() - 1
        for found in _TYPE_ARGUMENT.finditer(mask, start, min(ends.get(start, 0), start + _NEAR)):
            is_type = "*" in found[0] or len(found[0].split()) > 1 or found[0].strip() in _PLAIN
            is_cast = (
                mask[found.start() - 1] + mask[found.end()] == "()" and found.start() > start + 1
            )
            if is_type and not is_cast:
                yield *found.span(), "0"


_PLAIN = frozenset("int char long short float double unsigned void size_t bool".split())
