"""Ways in which a piece of Python may have been cut from a whole, and what it then lacks."""

from collections.abc import Iterator, Sequence

from msgspec import Struct, field

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.inputs.repair.cuts import (
    cut_brackets,
    ends_in_gap,
    marks_a_gap,
    width,
    without_marks,
)
from aigi_scorer.inputs.repair.lines import (
    IN_STRING,
    Imbalance,
    Line,
    Setting,
    depth_change,
    joined,
    masked,
    wrapped,
)
from aigi_scorer.inputs.repair.transcripts import without_magics, without_prompts

_KEYWORD = regex(r"\s*+(?:async\s+)?(@|\w*)")
_METHOD = regex(r"\s*+(?:(?:async )?def \w+\(\s*+(?:self|cls)\b|@(?:static|class)method)")
_CLAUSES = {
    "elif": ("if", "elif"),
    "else": ("if", "elif", "for", "while", "except"),
    "except": ("try", "except"),
    "finally": ("try", "except", "else"),
}
_DEFINITIONS = ("def", "class", "@")
_LOOK_AHEAD = 30
_OPENERS = {")": f"{SCAFFOLD}(", "]": "[", "}": "{"}
_CONTINUES = regex(r"\s*+(?:\.[^\W\d]|(?:and|or)\s|[+|&%/*-]\s)")
_ENTRY = regex(rf'\s*+"{IN_STRING}*+\s?:')
_LISTS = ((f"{SCAFFOLD} = {{", "}"), (f"{SCAFFOLD}(", ")"), (f"def {SCAFFOLD}(", f"): {SCAFFOLD}"))


class Statement(Struct):
    gap: list[Line]
    """The comments and blank lines before it."""
    lines: list[Line]
    masks: list[str]

    @property
    def keyword(self) -> str:
        found = _KEYWORD.match(self.masks[0]) if self.masks else None
        return found[1] if found else ""

    @property
    def indent(self) -> int:
        return width(self.masks[0]) if self.masks else 0

    @property
    def is_header(self) -> bool:
        return bool(self.masks) and self.masks[-1].rstrip().endswith(":")


def statements_in(lines: Sequence[Line]) -> Iterator[Statement]:
    """The last one is empty, and stands for the end of the text."""
    current, depth, continued = Statement([], [], []), 0, False
    pending: list[Line] = []
    for line, mask in zip(lines, masked(lines, "python"), strict=True):
        if depth > 0 or continued or mask.startswith(IN_STRING):
            current.lines += [*pending, line]
            current.masks += [IN_STRING] * len(pending) + [mask]
        elif mask.strip():
            if current.lines:
                yield current
            current = Statement(pending, [line], [mask])
        else:
            pending.append(line)
            continue
        pending, depth, continued = [], depth + depth_change(mask), mask.endswith("\\")
    if current.lines:
        yield current
    yield Statement(pending, [], [])


class _RealFault(Exception):  # noqa: N818
    """The indentation is wrong in a way that no cut explains."""


class _Level(Struct):
    indent: int
    shift: int
    """How far its lines move to the left."""
    floats: bool = False
    """Its header is not in the text."""
    last: str = ""


class _Layout(Struct):
    levels: list[_Level] = field(default_factory=lambda: [_Level(0, 0)])
    lines: list[Line] = field(default_factory=list)
    supplied: bool = False

    def add(self, text: str, origin: int, deeper: int = 0) -> None:
        level = self.levels[-1]
        self.lines.append(Line(" " * (level.indent - level.shift + deeper) + text, origin))
        self.supplied = True


def with_suites(lines: Sequence[Line], setting: Setting) -> list[Line] | None:
    """None if the text has a fault of its own."""
    statements = list(statements_in(lines))
    open_end = bool(setting.old) or statements[0].indent > 0
    open_end = open_end or ends_in_gap(lines, masked(lines, "python"))
    try:
        layout = _laid_out(statements, setting, open_end)
    except _RealFault:
        return None
    # Otherwise evening out the indents would repair a mix of tabs and spaces.
    return layout.lines if layout.supplied else list(lines)


def _laid_out(statements: list[Statement], setting: Setting, open_end: bool) -> _Layout:
    """`open_end` says that the text may stop short of the code's end."""
    layout = _Layout()
    for index, statement in enumerate(statements):
        header = statements[index - 1] if index and statements[index - 1].is_header else None
        at_end = not statement.lines
        cut = not index or any(map(marks_a_gap, statement.gap)) or (at_end and open_end)
        layout.lines += [_shifted(line, layout.levels[-1].shift) for line in statement.gap]
        if header and statement.indent > header.indent:
            layout.levels.append(_Level(statement.indent, layout.levels[-1].shift))
        else:
            if header:
                _supply_body(layout, header, statement, setting)
            cut = _move_to(layout, statements[index : index + _LOOK_AHEAD], cut)
        _join(layout, statement, cut, at_end and setting.runs_out)
    return layout


def _may_lack_body(header: Statement, after: Statement, setting: Setting) -> bool:
    if not after.lines:
        return not setting.runs_out
    comments = [line for line in after.gap if line.text.strip()]
    explained = any(width(line.text) > header.indent or marks_a_gap(line) for line in comments)
    return explained or (header.keyword == "def" and after.keyword in _DEFINITIONS)


def _supply_body(layout: _Layout, header: Statement, after: Statement, setting: Setting) -> None:
    if not _may_lack_body(header, after, setting):
        raise _RealFault
    # An edit's last line is context, and its body is in the file. Any other is a stub.
    body = SCAFFOLD if setting.old and not after.lines else "..."
    if header.keyword == "match":
        body = f"case _: {body}"
    while not layout.lines[-1].text.strip():
        layout.lines.pop()
    layout.add(body, layout.lines[-1].origin, deeper=4)


def _move_to(layout: _Layout, ahead: list[Statement], cut: bool) -> bool:
    """Reach the next statement's level. Say whether what precedes it there may be missing."""
    statement = ahead[0]
    while layout.levels[-1].indent > statement.indent:
        _finish(layout, cut)
        cut = layout.levels.pop().floats or cut
    parent = layout.levels[-1]
    is_case = statement.keyword == "case" and statement.is_header and parent.last != "case"
    if statement.indent == parent.indent and not (is_case and cut):
        return cut
    if not cut:
        raise _RealFault
    _finish(layout, cut)
    header = f"match {SCAFFOLD}:" if is_case else f"class {SCAFFOLD}:" * _has_methods(ahead)
    if header:
        layout.add(header, statement.lines[0].origin)
    shift = statement.indent - (parent.indent - parent.shift) - (4 if header else 0)
    layout.levels.append(_Level(statement.indent, shift, floats=True))
    layout.supplied = True
    return True


def _has_methods(ahead: list[Statement]) -> bool:
    for statement in ahead:
        if statement.indent < ahead[0].indent:
            break
        if statement.indent == ahead[0].indent and _METHOD.match("".join(statement.masks[:2])):
            return True
    return False


def _join(layout: _Layout, statement: Statement, cut: bool, runs_out: bool) -> None:
    level, keyword = layout.levels[-1], statement.keyword
    if keyword not in ("except", "finally") and not (level.last == "@" and keyword in _DEFINITIONS):
        _finish(layout, cut and not runs_out)
    if cut and keyword in _CLAUSES and level.last not in _CLAUSES[keyword]:
        opener = f"if {SCAFFOLD}" if keyword in ("elif", "else") else "try"
        layout.add(f"{opener}: {SCAFFOLD}", statement.lines[0].origin)
    for line, mask in zip(statement.lines, statement.masks, strict=True):
        layout.lines.append(line if mask.startswith(IN_STRING) else _shifted(line, level.shift))
    level.last = keyword


def _finish(layout: _Layout, cut: bool) -> None:
    """End a `try` or a decorator that the cut left hanging."""
    level = layout.levels[-1]
    if cut and level.last in ("try", "@"):
        ending = "finally" if level.last == "try" else f"def {SCAFFOLD}()"
        layout.add(f"{ending}: {SCAFFOLD}", layout.lines[-1].origin)
        level.last = ""


def _shifted(line: Line, shift: int) -> Line:
    words = line.text.lstrip(" \t")
    return line.with_text(" " * (width(line.text) - shift) + words if words else "")


def readings(lines: Sequence[Line], setting: Setting) -> Iterator[list[Line]]:
    """Mended forms to try, the likeliest first."""
    typed = without_magics(without_prompts(lines, "python"))
    yield typed
    for quoted in _with_strings_ended(typed, setting):
        plain = without_marks(quoted, "python")
        for bracketed in _with_brackets(plain, setting):
            if (mended := with_suites(bracketed, setting)) is not None:
                yield mended


def _with_strings_ended(lines: list[Line], setting: Setting) -> Iterator[list[Line]]:
    """An edit may start or end inside a long string, as the text that it replaces did."""
    for quote in ('"""', "'''"):
        if joined(setting.old).count(quote) % 2 and joined(lines).count(quote) % 2:
            yield wrapped(lines, "", quote)
            closing = next(index for index, line in enumerate(lines) if quote in line.text)
            following = [line for line in lines[closing + 1 :] if line.text.strip()]
            margin = " " * width((following or lines[closing:])[0].text)
            yield wrapped(lines, f"{margin}{SCAFFOLD} = {quote}", "")
    yield lines


def _with_brackets(lines: list[Line], setting: Setting) -> Iterator[list[Line]]:
    masks = masked(lines, "python")
    code = [mask.rstrip() for mask in masks if mask.strip()]
    cut = cut_brackets(lines, setting)
    if cut is None or not code:
        yield lines
        return
    head = SCAFFOLD if _CONTINUES.match(code[0]) else ""
    closed = wrapped(lines, "", cut.closers)
    endings = [closed, wrapped(lines, "", cut.closers + ":")] if cut.unclosed else [closed]
    for ending in endings:
        for opening in _openings(cut, masks, head):
            yield wrapped(ending, opening, "")
            if cut.strays and cut.strays[-1].after.startswith(","):
                # What the stray bracket ends is itself an entry or an item.
                yield wrapped(ending, opening.replace(" = ", f" = {{{SCAFFOLD}: ", 1), "}")
                yield wrapped(ending, opening.replace(" = ", " = [", 1), "]")
    if not cut.strays:
        for before, after in _enclosures(code, is_edit=bool(setting.old)):
            yield wrapped(closed, before, after)


def _enclosures(code: list[str], is_edit: bool) -> Sequence[tuple[str, str]]:
    """Within brackets line breaks mean nothing, so only a plain list or chain goes in them."""
    if code[0].endswith(",") or code[-1].endswith(",") or _ENTRY.match(code[0]):
        return _LISTS
    is_chain = _CONTINUES.match(code[0]) and (is_edit or code[0].lstrip().startswith("."))
    return [(f"({SCAFFOLD}", ")")] if is_chain else []


def _openings(cut: Imbalance, masks: list[str], head: str) -> Iterator[str]:
    if not cut.strays:
        yield ""
        return
    *inner, outer = cut.strays
    line = masks[outer.index]
    margin = " " * (width(line) if outer.starts_line else max(width(line) - 4, 0))
    rest = "".join(
        _OPENERS[stray.bracket] + f"{SCAFFOLD}: " * (stray.bracket == "}" and stray is not inner[0])
        for stray in reversed(inner)
    )
    first = _OPENERS[outer.bracket] + f"{SCAFFOLD}: " * (outer.bracket == "}" and bool(inner))
    is_header = line.rstrip().endswith(":")
    for keyword in ("def ", "if ", "with ") if is_header else (f"{SCAFFOLD} = ",):
        yield margin + keyword + first + rest + head
        # The tail of a comprehension.
        yield margin + keyword + first + rest + SCAFFOLD
