"""The code cells of a Jupyter notebook."""

import json
import re
from collections.abc import Iterator
from typing import Any

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import Limits
from aigi_scorer._decoding import normalise, parse_json
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.answers import code_within, refusal
from aigi_scorer.inputs.identify import PARSED, SCRIPTED, is_known, language_of_tag, why_not_code
from aigi_scorer.inputs.repair.lines import Line, Setting, joined
from aigi_scorer.inputs.repair.mend import Mended, mend
from aigi_scorer.inputs.repair.transcripts import shell_commands
from aigi_scorer.inputs.snippet import Hint, Snippet

_TOKEN = regex(r'"(?:[^"\\]++|\\.)*+"(\s*+:)?|[\[\]{}]')
_CELL_MAGIC = regex(r"%%(?:script +|(?:write)?file +(?:-a +)?\S*\.)?([\w+]+)")
_RUN_PYTHON = ("time", "timeit", "capture", "prun", "debug")
_AUTOMAGIC = regex(
    r"""(?:pip|conda|mamba|micromamba|uv|cd|ls|ll|pwd|cat|cp|mv|rm|mkdir|rmdir|env|set_env|run|load
    |load_ext|reload_ext|autoreload|matplotlib|pylab|time|timeit|who|whos|history|reset|store|config)
    [ ]++(?![=(,\[]|[-+*/|&%]+[= ]|\.\w)\S""",
    re.VERBOSE,
)
_SOURCE_KEYS = ("source", "input")


def read_notebook(text: str, path: str, limits: Limits) -> list[Snippet]:
    """One snippet for each code cell that is not empty. Lines point into the notebook's JSON."""
    snippets: list[Snippet] = []
    for snippet in _snippets(text, path, limits):
        if len(snippets) == limits.blocks_per_file:
            return [*snippets, refusal(path, snippet.line, "blocks_per_file", limits)]
        snippets.append(snippet)
    return snippets


def _snippets(text: str, path: str, limits: Limits) -> Iterator[Snippet]:
    notebook = parse_json(text, path)
    cells = _cells(notebook, path)
    places = _source_lines(text)
    language = _kernel_language(notebook)
    for index, cell in enumerate(cells):
        if cell.get("cell_type") != "code":
            continue
        place = places[index] if len(places) == len(cells) else []
        lines = _lines(cell.get("source", cell.get("input", "")), place, path)
        if any(line.text.strip() for line in lines):
            yield from _cell_and_code_within(lines, language, path, limits)


def _cell_and_code_within(
    lines: list[Line], language: str, path: str, limits: Limits
) -> Iterator[Snippet]:
    lines = _with_automagic(lines) if language == "python" else lines
    snippet = _snippet(lines, language, path)
    yield snippet
    if language == "python" and _is_one_magic(lines, snippet):
        yield _snippet([lines[0].with_text("get_ipython()")], language, path)
    if snippet.language not in SCRIPTED:
        yield from code_within(snippet, limits)
    elif snippet.language == "python" and (commands := shell_commands(lines)):
        yield from code_within(_snippet(commands, "shell", path), limits)


def _is_one_magic(lines: list[Line], snippet: Snippet) -> bool:
    """IPython makes a call of it, so the notebook is not empty although we read none of it."""
    first, *others = (each.text for each in lines if each.text.strip())
    return first.startswith("%") and (not others or snippet.language == "text")


def _with_automagic(lines: list[Line]) -> list[Line]:
    """In a cell of one line, IPython takes a magic's name without its `%`."""
    first, *others = (each for each in lines if each.text.strip())
    if others or not _AUTOMAGIC.match(first.text):
        return lines
    return [first.with_text(f"%{first.text}")]


def _cells(notebook: Any, path: str) -> list[dict[str, Any]]:
    match notebook:
        case {"cells": list(cells)} | {"worksheets": [{"cells": list(cells)}]}:
            if all(isinstance(cell, dict) for cell in cells):
                return cells
    raise ScorerError(f"{path}: not a notebook: it has no list of cells")


def _kernel_language(notebook: Any) -> str:
    match notebook.get("metadata"):
        case {"language_info": {"name": str(name)}} | {"kernelspec": {"language": str(name)}}:
            return language_of_tag(name) or "python"
    return "python"


def _source_lines(text: str) -> list[list[int]]:
    """For each cell, the line of each string of its source. `json` keeps no positions."""
    cells: list[list[int]] = []
    keys: list[str] = []
    line, position = 1, 0
    for token in _TOKEN.finditer(text):
        if token[0] in ("{", "["):
            keys.append("")
            if token[0] == "{" and _is_cell(keys):
                cells.append([])
        elif token[0] in ("}", "]"):
            keys.pop()
        elif token[1]:
            keys[-1] = json.loads(token[0].removesuffix(token[1]))
        elif len(keys) < 7 and cells and _is_source(keys):
            line += text.count("\n", position, token.start())
            position = token.start()
            cells[-1].append(line)
    return cells


def _is_cell(keys: list[str]) -> bool:
    return len(keys) < 6 and keys[:-1] in (["cells", ""], ["worksheets", "", "cells", ""])


def _is_source(keys: list[str]) -> bool:
    owner = keys if keys[-1] else keys[:-1]
    return _is_cell(owner) and owner[-1] in _SOURCE_KEYS


def _lines(source: Any, place: list[int], path: str) -> list[Line]:
    parts = [source] if isinstance(source, str) else source
    if not isinstance(parts, list) or not all(isinstance(part, str) for part in parts):
        raise ScorerError(f"{path}: not a notebook: a cell's source is not text")
    origins = place if len(place) == len(parts) else [place[0] if place else 1] * len(parts)
    return list(_split(parts, origins))


def _split(parts: list[str], origins: list[int]) -> Iterator[Line]:
    """A string of the source may hold several lines, or part of one."""
    pending: list[str] = []
    start = 1
    for part, origin in zip(parts, origins, strict=True):
        *ended, rest = normalise(part).split("\n")
        for text in ended:
            yield Line("".join([*pending, text]), start if pending else origin)
            pending = []
        if rest:
            start = start if pending else origin
            pending.append(rest)
    if pending:
        yield Line("".join(pending), start)


def _snippet(lines: list[Line], language: str, path: str) -> Snippet:
    line = lines[0].origin
    start = next(n for n, each in enumerate(lines) if each.text.strip())
    magic = _CELL_MAGIC.match(lines[start].text)
    if magic and is_known(named := language_of_tag(magic[1])) and named:
        language, lines, magic = named, lines[start + 1 :], None
    mended = mend(lines, Setting(language)) if language in PARSED else Mended(lines, valid=False)
    if magic and magic[1] not in _RUN_PYTHON and not mended.valid:
        # The magic reads its cell as it likes.
        language = "text"
    return Snippet(
        path,
        line,
        language,
        joined(mended.lines),
        is_block=True,
        lines=mended.origins or (line,),
        # A cell leans on those before it for its names.
        form="fragment",
        elisions=mended.elisions,
        hints=(Hint("tag", language),),
        skipped=why_not_code(language),
    )
