"""What a page or a component gives the scripts within it."""

import re
from dataclasses import replace

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import PAGES
from aigi_scorer.inputs.piece import Host, Piece

_OUTSIDE_SCRIPT = regex(r"<script\b[^<>]{0,400}?\bsrc ?=|\{% ?(?:extends|include) ", re.I)
_SETUP = regex(r"<script\b[^<>]{0,200}?\bsetup\b")
# An element's id is a global, and so is what Svelte declares with `$: name = value`.
_NAMED = regex(r"""\bid=["']?([A-Za-z_]\w*+)|^[ \t]*\$: ?([A-Za-z_]\w*+) ?=""", re.MULTILINE)


def host_of(page: Piece) -> Host | None:
    if page.language not in PAGES or page.language is None:
        return None
    return Host(
        page.language,
        page.line,
        is_file=not page.is_block,
        is_open=bool(_OUTSIDE_SCRIPT.search(page.text)),
        has_setup=bool(_SETUP.search(page.text)),
        names=tuple(sorted({found[1] or found[2] for found in _NAMED.finditer(page.text)})),
    )


def hosted(script: Piece, page: Piece, host: Host) -> Piece:
    """It goes by its page's name, so that its imports resolve and a later layer finds it again."""
    name = page.name if page.is_block else page.path
    return replace(script, host=host, name=name)
