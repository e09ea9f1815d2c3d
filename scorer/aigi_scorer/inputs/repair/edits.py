"""Tell an edit from a program, and read it: a unified diff, `apply_patch` or SEARCH/REPLACE."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.embedded import has_heredoc
from aigi_scorer.inputs.identify import COMPILED
from aigi_scorer.inputs.paths import as_path
from aigi_scorer.inputs.repair.lines import Edit, Hunk, Line, joined, masked

_HUNK = regex(r"@@(?: |$|@)")
_FILE = regex(r"(?:\+\+\+|---) (?:[ab]/)?([^\t]+)")
PATCH_START = "*** Begin Patch"
_OPERATION = regex(r"\*\*\* (Add File|Update File|Delete File|Move to): (.+)")
_PATCH_COMMAND = regex(r".{0,200}\bapply_?patch\b")
_HEADER = regex(
    r"diff -|index [0-9a-f]+\.\.|(?:new|deleted|old) (?:file )?mode |similarity index "
    r"|rename (?:from|to) |\\ No newline|\*\*\* (?:Begin|End) |Index: |={20}"
)
SEARCH = regex(r"(?:<{4,9}|-{7}) ?(?:SEARCH|ORIGINAL)>?[ \t]*$")
REPLACE = regex(r"(?:>{4,9}|\+{7}) ?(?:REPLACE|UPDATED)\s*$")
_DIVIDER = regex(r"={5,9}\s*$")
# Roo Code puts these between the SEARCH line and the old text.
_POSITION = regex(r":(?:start|end)_line:\s*\d+\s*$|-{7}\s*$")
# The same markers in a whole text, perhaps still within a quote or a list.
_OPENS = regex(rf"^[> \t]*+{SEARCH.pattern}", re.MULTILINE)
_CLOSES = regex(
    r"^(?:[> \t]*+(?:(?<=>>>>)|(?<=>>>> )|\+{7} ?))(?:REPLACE|UPDATED)[ \t]*$", re.MULTILINE
)


def has_diff_headers(lines: Sequence[Line]) -> bool:
    return any(
        line.text.startswith(("@@ ", PATCH_START))
        or _OPERATION.match(line.text)
        or _names_file(lines, index)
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
            name = header[1].strip()
            if any(files[-1][1]):
                files.append((None, [[]]))
            if name != "/dev/null":
                files[-1] = (name, files[-1][1])
        elif _HUNK.match(line.text):
            files[-1][1].append([])
        elif not _HEADER.match(line.text):
            files[-1][1][-1].append(line)
    return [Edit([_hunk(rows) for rows in hunks if rows], name) for name, hunks in files]


def read_patch(lines: Sequence[Line]) -> list[Edit]:
    """One edit for each file. Code outside the patch is kept, as a hunk that replaces nothing."""
    outside: list[Line] = []
    files: list[tuple[str, str, list[Line]]] = []
    rows = outside
    for line in lines:
        if operation := _OPERATION.match(line.text):
            is_move = operation[1] == "Move to" and bool(files)
            rows = files.pop()[2] if is_move else []
            files.append((operation[1], operation[2].strip(), rows))
        elif line.text.startswith("*** End Patch"):
            rows = outside
        elif rows is not outside or not _is_envelope(line.text):
            rows.append(line)
    edits = [_patched(*file) for file in files]
    return [*edits, Edit([Hunk([], outside)], None)] if joined(outside).strip() else edits


def _is_envelope(text: str) -> bool:
    return bool(_PATCH_COMMAND.match(text)) or text.strip() in (PATCH_START, "EOF", "PATCH")


def _patched(operation: str, name: str, rows: list[Line]) -> Edit:
    if operation == "Add File":
        added = [row.with_text(row.text.removeprefix("+")) for row in rows]
        kept = [row for row in added if not row.text.startswith("*** End of File")]
        return Edit([Hunk([], kept)], name, is_new=True)
    hunks = [hunk for edit in read_diff(rows) for hunk in edit.hunks]
    return Edit(list(filter(_has_text, hunks)), name)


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


def edits_in(body: str) -> int:
    return len(_OPENS.findall(body))


def is_open_edit(body: str) -> bool:
    opened = max((marker.end() for marker in _OPENS.finditer(body)), default=0)
    return bool(opened) and not _CLOSES.search(body, opened)


def has_search_marker(lines: Sequence[Line]) -> bool:
    return any(SEARCH.match(line.text.lstrip(" \t")) for line in lines)


def read_search_replace(lines: Sequence[Line]) -> list[Edit]:
    """One edit for each file. Code outside the markers is kept, as a hunk that replaces nothing."""
    files = [Edit([Hunk([], [])], None)]
    rest = iter(lines)
    for line in rest:
        mark, hunks = line.text.lstrip(" \t"), files[-1].hunks
        if SEARCH.match(mark):
            hunks += [*_marked_hunks(line, rest), Hunk([], [])]
        elif " " not in mark.strip() and (path := as_path(mark)):
            if path != files[-1].name:
                files.append(Edit([Hunk([], [])], path))
        elif not mark.startswith("```") and not REPLACE.match(mark):
            hunks[-1].new.append(line)
    edits = [Edit(list(filter(_has_text, file.hunks)), file.name) for file in files]
    return [edit for edit in edits if edit.hunks] or edits[-1:]


def _marked_hunks(opener: Line, rest: Iterator[Line]) -> list[Hunk]:
    """Take lines up to the closing marker. A hunk that lacks one ends where the next opens."""
    hunks: list[Hunk] = []
    is_old, margin = True, ""
    for line in chain([opener], rest):
        mark = line.text.lstrip(" \t")
        if SEARCH.match(mark):
            hunks.append(Hunk([], []))
            is_old, margin = True, line.text.removesuffix(mark)
        elif is_old and _DIVIDER.match(mark):
            is_old = False
        elif REPLACE.match(mark) or _DIVIDER.match(mark):
            break
        elif not is_old or hunks[-1].old or not _POSITION.match(mark):
            side = hunks[-1].old if is_old else hunks[-1].new
            side.append(line.with_text(line.text.removeprefix(margin)))
    return hunks


def _has_text(hunk: Hunk) -> bool:
    return any(line.text.strip() for line in hunk.old + hunk.new)


def read_edits(lines: Sequence[Line], tag: str | None) -> list[Edit]:
    """One edit for each file that a marked edit changes. None at all for any other block."""
    if _is_marked(lines) and _only_quotes_markers(lines, tag):
        return []
    if has_search_marker(lines):
        return read_search_replace(lines)
    if tag == "diff" or has_diff_headers(lines):
        if any(_OPERATION.match(line.text) for line in lines):
            return read_patch(lines)
        return [edit for edit in read_diff(lines) if edit.hunks]
    return []


def _is_marked(lines: Sequence[Line]) -> bool:
    return has_search_marker(lines) or has_diff_headers(lines)


def _only_quotes_markers(lines: Sequence[Line], tag: str | None) -> bool:
    """Markers in a program's strings or comments would pass its code off as the old side."""
    tag = "shell" if has_heredoc([line.text for line in lines[:8]]) else tag
    for language in (
        "python",
        "typescript",
        *(name for name in (*COMPILED, "shell") if name == tag),
    ):
        masks = masked(lines, language)
        bare = [line.with_text(mask) for line, mask in zip(lines, masks, strict=True)]
        if not _is_marked(bare) and parses(joined(lines), language):
            return True
    return False
