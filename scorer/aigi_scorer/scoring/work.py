"""Whether a block or a file is enough to make a layer, judged before it is analysed."""

from collections.abc import Callable
from enum import IntEnum

from aigi_analyzers.languages import parse
from aigi_analyzers.source import LimitError, Limits, Source
from aigi_scorer.inputs.files import read_named_text
from aigi_scorer.inputs.identify import is_program_language, language_of_path
from aigi_scorer.inputs.snippet import Snippet
from aigi_scorer.scoring.entries import is_analysable, is_recipe

# These may be all that a layer is about, and as often only go with its code.
_ANCILLARY = ("shell",)


class Work(IntEnum):
    NONE = 0
    """Prose, data, or commands to type."""
    ANCILLARY = 1
    """A script, a Dockerfile or a workflow."""
    PROGRAM = 2


def work_in(snippet: Snippet, limits: Limits) -> Work:
    if snippet.failed:
        return Work.PROGRAM
    if snippet.skipped or not is_program_language(snippet.language):
        return Work.ANCILLARY if is_recipe(snippet) else Work.NONE
    if snippet.language not in _ANCILLARY:
        return Work.PROGRAM
    return Work.ANCILLARY if not snippet.is_block or _is_script(snippet, limits) else Work.NONE


def work_in_file(name: str, read: Callable[[], str], limits: Limits) -> Work:
    """A file that we cannot analyse is no work, so that the code that we can is not passed over."""
    language = language_of_path(name)
    if is_analysable(language) and language not in _ANCILLARY:
        return Work.PROGRAM
    if language in ("markdown", "text"):
        return Work.NONE
    snippets = read_named_text(read(), name, limits)
    readable = (each for each in snippets if is_analysable(each.language) or is_recipe(each))
    return max((work_in(snippet, limits) for snippet in readable), default=Work.NONE)


def _is_script(snippet: Snippet, limits: Limits) -> bool:
    if not is_analysable(snippet.language):
        return False
    source = Source(
        snippet.text, snippet.language or "", snippet.name, snippet.form, context=snippet.path
    )
    try:
        module = parse(source, limits).module
    except LimitError:
        return True
    return module is None or module.is_program
