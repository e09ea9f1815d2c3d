"""From a block's lines to the pieces that get scored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from aigi_scorer.inputs import content, naming
from aigi_scorer.inputs.identify import (
    PARSED,
    language_of_path,
    language_of_prose,
    language_of_shebang,
    why_not_code,
)
from aigi_scorer.inputs.mending import diffs
from aigi_scorer.inputs.mending.cuts import Setting
from aigi_scorer.inputs.mending.edits import read_edits
from aigi_scorer.inputs.mending.excerpts import is_excerpt
from aigi_scorer.inputs.mending.lines import Edit, Line, joined
from aigi_scorer.inputs.mending.mend import Mended, mend, mend_edit
from aigi_scorer.inputs.mending.search_replace import is_open_edit
from aigi_scorer.inputs.mending.transcripts import without_line_numbers
from aigi_scorer.inputs.piece import Claim, Piece, Replacement, Witness
from aigi_scorer.inputs.verdict import settle

_PAGES = ("html", "markdown", "vue", "svelte", "php")


@dataclass(frozen=True, slots=True)
class Frame:
    """What surrounds a block's lines."""

    path: str
    line: int
    info: naming.Info
    caption: str = ""
    """The line of prose above the block."""
    topic: str | None = None
    """The language that the text around it is about."""
    runs_out: bool = False
    is_excerpt: bool = False


def read_block(lines: Sequence[Line], frame: Frame) -> list[Piece]:
    """One piece, unless the block edits several files."""
    if edits := read_edits(lines, tagged_diff=frame.info.language == "diff"):
        # Only the last file's edit can be the one that the end of the answer cut off.
        closed = replace(frame, runs_out=False)
        frames = [closed] * (len(edits) - 1) + [frame]
        first, *others = (_read(lines, *pair)[0] for pair in zip(frames, edits, strict=True))
        return [first, *(replace(piece, line=piece.user_line(1)) for piece in others)]
    plain = without_line_numbers(lines)
    piece, valid = _read(plain, frame, None)
    if not valid and diffs.has_diff_signs(lines):
        as_diff, valid = _read(lines, frame, diffs.read_diff(lines)[-1])
        if valid:
            return [as_diff]
    return [piece]


def _read(lines: Sequence[Line], frame: Frame, edit: Edit | None) -> tuple[Piece, bool]:
    shown = [line for hunk in edit.hunks for line in hunk.new] if edit else list(lines)
    # What an edit replaces is in the same language, and may show it better.
    texts = [
        line.text for line in shown + [ln for h in (edit.hunks if edit else []) for ln in h.old]
    ]
    tag = frame.info.language if frame.info.language != "diff" else None
    name = (edit and edit.name) or frame.info.name or _captioned(frame, tag, edit is not None)
    name = name or naming.name_in_comment(texts)
    by_path = language_of_path(name) if name else None
    by_prose = language_of_prose(frame.caption)

    @cache
    def mended(language: str) -> Mended:
        if edit:
            return mend_edit(edit.hunks, language, frame.runs_out)
        return mend(shown, Setting(language, runs_out=frame.runs_out))

    # An edit names the file that it applies to, and a file's name tells TypeScript from its tag.
    path_wins = by_path and (edit or tag in (None, "text") or naming.fits(name or "", tag))
    stated = by_path if path_wins and tag != "cpp" else tag
    # An edit of a page may change only its script, and then the tag says so.
    is_script = tag != "python" or content.has_syntax(texts)
    if stated in _PAGES and tag and tag in PARSED and is_script and mended(tag).valid:
        stated = tag
    language, seen = settle(texts, stated, by_prose or frame.topic, lambda to: mended(to).valid)
    if edit and stated in PARSED and language not in PARSED:
        language = stated
    result = mended(language) if language and language in PARSED else Mended(shown, valid=False)
    witnesses: dict[Witness, str | None] = {
        "content": seen,
        "shebang": language_of_shebang(texts[0]) if texts else None,
        "path": by_path,
        "tag": tag,
        "prose": by_prose,
    }
    is_cut = frame.runs_out and (not result.valid or bool(edit and is_open_edit(joined(lines))))
    is_fragment = result.changed or frame.is_excerpt or frame.info.is_excerpt
    # Broken code stays whole: a comment must not turn its fault into a lesser one.
    is_fragment = is_fragment or (result.valid and is_excerpt(result.lines, language or ""))
    piece = Piece(
        frame.path,
        frame.line,
        language,
        joined(result.lines),
        name or naming.name_in_sentence(frame.caption, language),
        is_block=True,
        lines=tuple(line.origin for line in result.lines) or (frame.line,),
        form="edit" if edit else "fragment" if is_fragment else "whole",
        truncated=is_cut and language in PARSED,
        elisions=tuple(n for n, line in enumerate(result.lines, 1) if line.elided),
        replacements=tuple(
            Replacement(joined(hunk.old), joined(hunk.new)) for hunk in (edit.hunks if edit else ())
        ),
        claims=tuple(Claim(witness, word) for witness, word in witnesses.items() if word),
        skipped=_why_skipped(language, texts),
    )
    return piece, result.valid


def _captioned(frame: Frame, tag: str | None, is_edit: bool) -> str | None:
    """A file's name over a command or its output is a heading, not the block's name."""
    name = naming.name_in_caption(frame.caption)
    if name and not is_edit and tag in ("shell", "output") and not naming.fits(name, tag):
        return None
    return name


def _why_skipped(language: str | None, texts: list[str]) -> str | None:
    if not any(text.strip() for text in texts):
        return "an empty block"
    return why_not_code(language) if language else "no sign of a programming language"
