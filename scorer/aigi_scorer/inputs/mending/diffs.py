"""Unified diffs, with or without their headers."""

from collections.abc import Sequence

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.mending.lines import Edit, Hunk, Line

_HUNK = regex(r"@@(?: |$|@)")
_FILE = regex(r"(?:\+\+\+|---) (?:[ab]/)?([^\t]+)|\*\*\* (?:Update|Add|Delete) File: (.+)")
_HEADER = regex(
    r"diff -|index [0-9a-f]+\.\.|(?:new|deleted|old) (?:file )?mode |similarity index "
    r"|rename (?:from|to) |\\ No newline|\*\*\* (?:Begin|End) |Index: |={20}"
)


def has_diff_headers(lines: Sequence[Line]) -> bool:
    return any(
        line.text.startswith(("@@ ", "*** Begin Patch")) or _names_file(lines, index)
        for index, line in enumerate(lines[:8])
    )


def has_diff_signs(lines: Sequence[Line]) -> bool:
    """Whether lines are added, as in a diff that has no headers."""
    return any(line.text.startswith("+") and not line.text.startswith("++") for line in lines)


def read_diff(lines: Sequence[Line]) -> list[Edit]:
    """One edit for each file that the diff names."""
    files: list[tuple[str | None, list[list[Line]]]] = [(None, [[]])]
    for index, line in enumerate(lines):
        header = _FILE.match(line.text)
        if header and _names_file(lines, index):
            name = (header[1] or header[2]).strip()
            if any(files[-1][1]):
                files.append((None, [[]]))
            if name != "/dev/null":
                files[-1] = (name, files[-1][1])
        elif _HUNK.match(line.text):
            files[-1][1].append([])
        elif not _HEADER.match(line.text):
            files[-1][1][-1].append(line)
    return [Edit([_hunk(rows) for rows in hunks if rows], name) for name, hunks in files]


def _names_file(lines: Sequence[Line], index: int) -> bool:
    """`--- x` alone may be a removed SQL comment; with `+++` after it, it is a header."""
    text = lines[index].text
    if text.startswith("--- "):
        return index + 1 < len(lines) and lines[index + 1].text.startswith("+++ ")
    return bool(_FILE.match(text))


def _hunk(rows: list[Line]) -> Hunk:
    # Models often leave out the space that starts an unchanged line.
    context = [row.text for row in rows if row.text.strip() and row.text[0] not in "+-"]
    spaced = all(text[0] == " " for text in context)
    margin = 1 if spaced else 0
    hunk = Hunk([], [])
    for row in rows:
        sign = row.text[:1]
        if sign not in ("+", "-"):
            hunk.old.append(row.with_text(row.text[margin:]))
            hunk.new.append(hunk.old[-1])
        else:
            (hunk.new if sign == "+" else hunk.old).append(row.with_text(row.text[1:]))
    return hunk if spaced and not _is_off_by_one(hunk) else _aligned(rows, hunk)


def _is_off_by_one(hunk: Hunk) -> bool:
    return len({_indent(line) % 2 for line in hunk.new if _starts_statement(line)}) > 1


def _aligned(rows: list[Line], hunk: Hunk) -> Hunk:
    """Undo `+ code`, or a sign written over the first space, where indents show one of them."""
    changed = {row.origin for row in rows if row.text[:1] in ("+", "-")}

    def even(line: Line, step: int) -> Line:
        if not line.text.strip() or _indent(line) % 2 == 0:
            return line
        return line.with_text(line.text[1:] if step < 0 else " " + line.text)

    def side(lines: list[Line]) -> list[Line]:
        odd = [_indent(ln) % 4 for ln in lines if ln.origin in changed and _starts_statement(ln)]
        step = 1 if odd and all(rest == 3 for rest in odd) else -1
        return [even(line, step if line.origin in changed else 1) for line in lines]

    return Hunk(side(hunk.old), side(hunk.new))


def _indent(line: Line) -> int:
    return len(line.text) - len(line.text.lstrip(" "))


def _starts_statement(line: Line) -> bool:
    return line.text.lstrip()[:1].isalpha()
