"""JavaScript that starts or ends within brackets, elements, tags or a comment."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD as X
from aigi_scorer.inputs.repair.cuts import MOST_BRACKETS, is_cut_there, width
from aigi_scorer.inputs.repair.lines import CLOSERS, Line, Setting, joined, wrapped

_COMMENT = r"(?<!:)//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_END_TAG = r"</[\w.:-]*+\s*+>"
_START_TAG = r"<(?:[A-Za-z][\w.:-]*+(?=[\s/>])|(?=>))"
# What matters within each kind of thing that may be open.
_CODE = regex(
    rf"""{_COMMENT} | "(?:[^"\\\n]++|\\.)*+" | (?<!\w)'(?:[^'\\\n]++|\\.)*+' | {_END_TAG}
    | (?<![\w)\]]){_START_TAG} | (?<=[(,=])[ ]?/(?![>/*])(?:[^/\\\n]|\\.){{1,200}}+/
    | [][(){{}}`] | (?<=\s)[?:](?=\s)""",
    re.VERBOSE,
)
_CHILDREN = regex(rf"{_END_TAG}|{_START_TAG}|\{{")
_ATTRIBUTES = regex(rf"""{_COMMENT}|"[^"]*+"|'[^']*+'|/?>|\{{""")
_TEMPLATE = regex(r"\\.|`|\$\{")
_WITHIN = {"element": _CHILDREN, "tag": _ATTRIBUTES, "`": _TEMPLATE}
_IN_TAG = regex(r"""\s*+(?:[\w:-]++=["'{]|/?>|(?:[\w-]++\s++){1,3}(?:[\w:-]++=["'{]|/?>))""")
_IN_COMMENT = regex(r"\s*+\*(?:[/\s]|$)")
_ENTRY = regex(r"""\s*+(?:(?:[\w$]++|"[^"\n]*+"|'[^'\n]*+')\??:\s|[\w$]++,|\.\.\.\w|,)""")
_MARKUP = regex(r"\s*+(?:<[\w/>]|\{)")
_NEEDS_VALUE = regex(r"(?:[(?:=]|&&|\|\||=>|\$\{|=\{)\s*$")
_NEEDS_BODY = regex(r"\b(?:if|for|while|function\b[\w$ ]*)\s?$")
_GLANCE = 80
# What may stand around the outermost cut, and what may then stand directly within that.
_SURROUNDINGS = (
    ("", "", "statements"),
    (f"var {X} = <>", "</>;", "children"),
    (f"var {X} = {{", "};", "entries"),
    (f"var {X} = [", "];", "value"),
    (f"class {X} {{", "}", "members"),
)


class _Open(Struct):
    kind: str
    """A bracket, a backtick, "tag" or "element"."""
    line: int
    name: str = ""
    before: str = ""
    choices: int = 0
    """How many `?` within it still lack their `:`."""


class _Stray(Struct):
    """The end of something that started above the text."""

    kind: str
    line: int
    after: str
    element: _Open | None = None


class _Scan(Struct):
    text: str
    opened: list[_Open] = field(default_factory=lambda: [_Open("", 0)])
    strays: list[_Stray] = field(default_factory=list)
    in_comment: bool = False

    @property
    def net(self) -> list[int]:
        opened, closed = [each.kind for each in self.opened], [each.kind for each in self.strays]
        return [opened.count(left) - closed.count(right) for left, right in CLOSERS.items()]


def completions(lines: Sequence[Line], setting: Setting) -> Iterator[list[Line]]:
    """With all that is open at either end supplied, if the text shows that it was cut there."""
    scan = _scanned(lines)
    if scan is None or len(scan.opened) + len(scan.strays) > 3 * MOST_BRACKETS:
        return
    if setting.old:
        old = _scanned(setting.old)
        if old is None or old.net != scan.net:
            return
    elif not _is_cut(lines, scan, setting):
        return
    comment = " /*" if _IN_COMMENT.match(scan.text) else ""
    start = _first_code(scan.text, 0)
    for before, after, within in _SURROUNDINGS:
        if scan.strays or _suits(within, start):
            opening = _opening(scan.strays, within, start)
            yield wrapped(lines, f"{before}{opening}{comment}", f"{_ending(scan)}{after}")


def _suits(within: str, start: str) -> bool:
    """A wrapper is never tried blindly: as the text of an element, anything parses."""
    pattern = _ENTRY if within == "entries" else _MARKUP
    return within == "statements" or (within != "members" and bool(pattern.match(start)))


def _is_cut(lines: Sequence[Line], scan: _Scan, setting: Setting) -> bool:
    strays, opened = [each.line for each in scan.strays], [each.line for each in scan.opened[1:]]
    start = _first_code(scan.text, 0)
    is_inner = bool(
        _ENTRY.match(start) or _IN_TAG.match(start) or re.match(r"[<{]|return\b", start)
    )
    kinds = {each.kind for each in scan.strays} | {each.kind for each in scan.opened}
    if start.startswith(("<", "{")) and kinds.isdisjoint("()[]{}`"):
        return not setting.runs_out
    has_markup = not kinds.isdisjoint(("tag", "element"))
    is_indented = all(width(line.text) for line in lines if line.text.strip())
    return is_cut_there(lines, strays, opened, setting, is_inner or (has_markup and is_indented))


def _first_code(text: str, position: int) -> str:
    skipped = re.compile(rf"(?:\s++|{_COMMENT})*+").match(text, position)
    position = skipped.end() if skipped else position
    return text[position : position + _GLANCE]


def _scanned(lines: Sequence[Line]) -> _Scan | None:
    """None if things of different kinds meet, which no cut explains."""
    scan = _Scan(joined(lines))
    text = scan.text
    position = text.find("*/") + 1 if _IN_COMMENT.match(text) else 0
    position, line, counted = position + bool(position), 0, 0
    outermost = _ATTRIBUTES if _IN_TAG.match(_first_code(text, position)) else _CODE
    while len(scan.strays) <= 3 * MOST_BRACKETS:
        is_outermost = len(scan.opened) == 1
        pattern = outermost if is_outermost else _WITHIN.get(scan.opened[-1].kind, _CODE)
        if (token := pattern.search(text, position)) is None:
            return scan
        line += text.count("\n", counted, token.start())
        position, counted, strays = token.end(), token.start(), len(scan.strays)
        if not _take(scan, token, line):
            return None
        if len(scan.strays) > strays:
            is_attribute = token[0] == "}" and _IN_TAG.match(scan.strays[-1].after)
            outermost = _ATTRIBUTES if is_attribute else _CODE
    return None


def _take(scan: _Scan, token: re.Match[str], line: int) -> bool:
    word, top = token[0], scan.opened[-1]
    if word in ("(", "[", "{", "${") or (word == "`" and top.kind != "`"):
        before = scan.text[max(token.start() - _GLANCE, 0) : token.start()]
        scan.opened.append(_Open(word[-1], line, before=before))
    elif word in ("?", ":"):
        top.choices = max(top.choices + (1 if word == "?" else -1), 0)
    elif word.startswith("/*"):
        scan.in_comment = not word.endswith("*/")
    elif word.startswith("<") and not word.startswith("</"):
        scan.opened.append(_Open("tag", line, word[1:]))
    elif word == ">" and top.kind == "tag":
        top.kind = "element"
    elif word in (")", "]", "}", "`", ">", "/>") or word.startswith("</"):
        return _close(scan, word, line, _first_code(scan.text, token.end()))
    return True


def _close(scan: _Scan, word: str, line: int, after: str) -> bool:
    if len(scan.opened) == 1:
        # Only its end tag, if the text has one, names an element whose start tag is cut.
        element = _Open("element", line, X) if word == ">" else None
        scan.strays.append(_Stray(word, line, after, element))
        scan.opened += [element] if element else []
        return True
    top = scan.opened.pop()
    if top.kind == "element" and top.name == X:
        top.name = word.strip("</> \n")
    return "".join(word.split()) == _closer(top)


def _closer(opened: _Open) -> str:
    return {**CLOSERS, "`": "`", "tag": "/>"}.get(opened.kind, f"</{opened.name}>")


def _ending(scan: _Scan) -> str:
    words = ["*/"] * scan.in_comment
    if scan.opened[-1].kind not in _WITHIN and _NEEDS_VALUE.search(scan.text[-_GLANCE:]):
        words.append(X)
    for opened in reversed(scan.opened):
        words += (
            [f": {X}"] * opened.choices * (opened is not scan.opened[0] or len(scan.opened) > 1)
        )
        words += [_closer(opened)] if opened.kind else []
        if opened.kind == "(" and _NEEDS_BODY.search(opened.before):
            words.append(f"{{ {X}() }}")
        elif opened.kind == "{" and re.search(r"\btry\s*$", opened.before):
            words.append(f"finally {{ {X}() }}")
        elif opened.kind == "{" and re.search(r"\bimport\b[\w ,]*$", opened.before):
            words.append(f'from "./{X}"')
    return " ".join(words)


def _opening(strays: list[_Stray], within: str, start: str) -> str:
    """One line that starts whatever the strays end, from the outermost inward."""
    words = []
    for inner, stray in reversed(list(zip([None, *strays], strays, strict=False))):
        holds_entries = bool(_ENTRY.match(inner.after if inner else start))
        is_choice = bool(re.match(r":\s", stray.after)) and stray.kind == ")"
        lead = {"entries": f"{X}: ", "members": f"{X} = "}.get(within, "")
        opener, within = _opener(stray, within, holds_entries)
        words.append(lead + (f"{X} ? " if is_choice else "") + opener)
    return " ".join(words)


def _opener(stray: _Stray, within: str, holds_entries: bool) -> tuple[str, str]:
    """And what may stand directly within it."""
    if stray.kind in (">", "/>"):
        return f"<{stray.element.name if stray.element else X} ", "attributes"
    if stray.kind.startswith("</"):
        return stray.kind.replace("/", ""), "children"
    if stray.kind == "]":
        return "[", "value"
    if stray.kind == ")":
        head = f"function {X}" if stray.after.startswith("{") else X
        return ("(" if stray.after.startswith("=>") else f"{head}("), "value"
    if within in ("children", "attributes"):
        return ("{" if within == "children" else f"{X}={{"), "value"
    if follower := re.match(r"(else|catch|finally|from)\b", stray.after):
        return {"else": f"if ({X}) {{", "from": "import {"}.get(follower[1], "try {"), "statements"
    if holds_entries:
        return (f"var {X} = {{" if within == "statements" else "{"), "entries"
    return f"function {X}() {{", "statements"
