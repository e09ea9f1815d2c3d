"""From a block's lines to the snippets that get scored."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.languages import parses
from aigi_analyzers.source import Form
from aigi_scorer.inputs import naming
from aigi_scorer.inputs.identify import COMPILED, PARSED, SCRIPTED, why_not_code
from aigi_scorer.inputs.language_detection import content
from aigi_scorer.inputs.language_detection.detection import detect
from aigi_scorer.inputs.language_detection.hints import Hints, hints_of
from aigi_scorer.inputs.repair.cuts import is_excerpt, stops_short
from aigi_scorer.inputs.repair.edits import has_diff_signs, is_open_edit, read_diff, read_edits
from aigi_scorer.inputs.repair.lines import Edit, Line, Setting, joined
from aigi_scorer.inputs.repair.mend import Mended, mend, mend_edit
from aigi_scorer.inputs.repair.transcripts import without_line_numbers
from aigi_scorer.inputs.snippet import Replacement, Snippet

_PAGES = ("html", "markdown", "vue", "svelte", "php")


class Context(Struct, frozen=True):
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
    is_entire: bool = False
    """Nothing was cut from it, so there is nothing to mend."""


class _Body:
    """A block's lines, taken as they stand or as an edit."""

    def __init__(
        self,
        lines: Sequence[Line],
        runs_out: bool,
        edit: Edit | None = None,
        is_range: bool = False,
        is_entire: bool = False,
    ) -> None:
        # A range of a file's lines is cut wherever it is, like an edit that changes nothing.
        self._old = lines if is_range and not runs_out else ()
        self.lines, self.runs_out, self.edit = lines, runs_out, edit
        self._is_entire = is_entire
        self.hunks = edit.hunks if edit else []
        self.shown = [line for hunk in self.hunks for line in hunk.new] if edit else list(lines)
        # What an edit replaces is in the same language, and may show it better.
        replaced = [line for hunk in self.hunks for line in hunk.old]
        self.texts = [line.text for line in self.shown + replaced]
        self._mended: dict[str, Mended] = {}

    def mended(self, language: str | None) -> Mended:
        if language is None or language not in PARSED:
            return Mended(self.shown, valid=False)
        if language not in self._mended and self._is_entire:
            self._mended[language] = Mended(self.shown, parses(joined(self.shown), language))
        elif language not in self._mended:
            self._mended[language] = (
                mend_edit(self.hunks, language, self.runs_out)
                if self.edit
                else mend(self.shown, Setting(language, self._old, self.runs_out))
            )
        return self._mended[language]

    def is_valid(self, language: str | None) -> bool:
        return self.mended(language).valid

    def is_cut_off(self, language: str | None) -> bool:
        if not self.runs_out or language not in PARSED:
            return False
        if self.edit and is_open_edit(joined(self.lines)):
            return True
        # These grammars refuse some valid code, so the text must stop short as well.
        is_open = language in SCRIPTED or stops_short(self.shown, language or "")
        return is_open and not self.is_valid(language)


def read_block(lines: Sequence[Line], context: Context) -> list[Snippet]:
    """One snippet, unless the block edits several files."""
    if context.is_entire:
        return [_snippet(_Body(lines, runs_out=False, is_entire=True), context)]
    if edits := read_edits(lines, context.info.language):
        # Only the last file's edit can be the one that the end of the answer cut off.
        first, *others = (
            _edited(lines, edit, context, context.runs_out and edit is edits[-1]) for edit in edits
        )
        return [first, *(replace(snippet, line=snippet.user_line(1)) for snippet in others)]
    plain = _Body(without_line_numbers(lines), context.runs_out, is_range=context.info.is_excerpt)
    snippet = _snippet(plain, context)
    if not plain.is_valid(snippet.language) and has_diff_signs(lines):
        diff = _Body(lines, context.runs_out, read_diff(lines)[-1])
        as_diff = _snippet(diff, context)
        if diff.is_valid(as_diff.language):
            return [as_diff]
    return [snippet]


def _edited(lines: Sequence[Line], edit: Edit, context: Context, runs_out: bool) -> Snippet:
    if edit.is_new:
        named = replace(context, info=naming.Info(None, edit.name))
        return _snippet(_Body(edit.hunks[0].new, runs_out), named)
    snippet = _snippet(_Body(lines, runs_out, edit), context)
    is_bare = edit.name and not edit.hunks
    return replace(snippet, skipped="the file is only deleted or moved") if is_bare else snippet


def _snippet(body: _Body, context: Context) -> Snippet:
    hints = hints_of(body.texts, context.info, context.caption, body.edit)
    stated = _stated_language(body, hints)
    language, seen = detect(body.texts, stated, hints.prose or context.topic, body.is_valid)
    if body.edit and stated in PARSED and language not in (*SCRIPTED, *COMPILED):
        language = stated
    mended = body.mended(language)
    return Snippet(
        context.path,
        context.line,
        language,
        joined(mended.lines),
        hints.name or naming.name_in_sentence(context.caption, language),
        is_block=True,
        lines=mended.origins or (context.line,),
        form="edit" if body.edit else _form(mended, language, context),
        truncated=body.is_cut_off(language),
        elisions=mended.elisions,
        replacements=tuple(Replacement(joined(hunk.old), joined(hunk.new)) for hunk in body.hunks),
        hints=hints.listed(seen),
        skipped=_why_skipped(language, body.texts),
    )


def _stated_language(body: _Body, hints: Hints) -> str | None:
    """An edit of a page may change only its script, and then the tag says so."""
    stated, tag = hints.stated(is_edit=body.edit is not None), hints.tag
    if stated not in _PAGES or (tag == "python" and not content.has_syntax(body.texts)):
        return stated
    return tag if body.is_valid(tag) else stated


def _form(mended: Mended, language: str | None, context: Context) -> Form:
    if mended.changed or context.is_excerpt or context.info.is_excerpt:
        return "fragment"
    # Broken code stays whole: a comment must not turn its fault into a lesser one.
    return "fragment" if mended.valid and is_excerpt(mended.lines, language or "") else "whole"


def _why_skipped(language: str | None, texts: list[str]) -> str | None:
    if not any(text.strip() for text in texts):
        return "an empty block"
    return why_not_code(language) if language else "no sign of a programming language"
