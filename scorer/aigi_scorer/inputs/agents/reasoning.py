"""Drafts in a model's reasoning, which count only where the answer cannot do without them."""

import re
import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.inputs.identify import is_program_language
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.prose import KEYWORDS, REASONING_TAGS
from aigi_scorer.inputs.pairs import bare
from aigi_scorer.inputs.responses import split_responses
from aigi_scorer.inputs.snippet import Snippet

DRAFT = "a draft in the model's reasoning"
# A tag within a sentence is only talked about.
_TAG = regex(
    rf"^[ \t>]*+<(?P<opens>{REASONING_TAGS})>|^[ \t>]*+</(?:{REASONING_TAGS})>"
    rf"|(?<![`'\"])</(?:{REASONING_TAGS})>(?![`'\"])",
    re.MULTILINE | re.IGNORECASE,
)
_DEFINED = regex(
    r"\b(?:def|class|function|fun|fn|struct|func(?: \([^()]{1,80}\))?)\s++(\w+)"
    r"|\b(?:const|let|var) (\w+) ?= ?(?:async )?(?:\([^()]{0,200}\)|\w+)[^=\n]{0,60}=>"
    r"|^[ \t]*+(?:[\w<>\[\]*&:]++ ){1,5}\*?(\w+)\([^()]{0,200}\)[\w ,]{0,60}\s?\{",
    re.MULTILINE,
)
_GLOBAL = regex(r"^(?:export )?(?:const |let |var )?(\w+)(?:: [^=\n]{1,60})? ?=(?!=)", re.M)
_BINDING = regex(
    r"^[^=\n]{1,200}=(?!=)|\bfor\b.{1,80}?\b(?:in|of)\b|\bas \w+|\blambda\b[^:\n]{0,80}"
    r"|\([^()]{0,200}\)(?=[^()\n]{0,60}(?:=>|[:{]$))",
    re.MULTILINE,
)
_FROM_IMPORT = regex(r"^[ \t]*from (\w+)[\w.]* import (.*)", re.MULTILINE)
_NAME = regex(r"(?<![\w.])[^\W\d]\w*")
_IMPORT = regex(r"^.*\b(?:import|require|include|mod)\b.*", re.MULTILINE)


class _Code:
    """The names in a snippet, by its text alone: a draft need not parse."""

    def __init__(self, snippet: Snippet) -> None:
        text = bare(snippet.text, snippet.language or "")
        self.words = [word for word in _NAME.findall(text) if word not in KEYWORDS]
        self.defines = {found[found.lastindex or 0] for found in _DEFINED.finditer(text)}
        self.defines -= {SCAFFOLD, *KEYWORDS}
        self.variables = set(_GLOBAL.findall(text)) - self.defines - {SCAFFOLD}
        self.binds = set(_NAME.findall(" ".join(_BINDING.findall(text))))
        standard = (
            names
            for module, names in _FROM_IMPORT.findall(text)
            if module in sys.stdlib_module_names
        )
        self.borrows = set(_NAME.findall(" ".join(standard)))
        self.module = {PurePosixPath(snippet.name).stem} if snippet.name else set[str]()
        self.imports = set(re.findall(r"[\w-]+", " ".join(_IMPORT.findall(snippet.text))))


def without_drafts(
    snippets: Sequence[Snippet], text: str, blocks: Sequence[Block]
) -> list[Snippet]:
    """Mark as skipped each draft that its own response has no need of."""
    result = list(snippets)
    if not _TAG.search(text):
        return result
    starts = [response.line for response in split_responses(text)]
    edges = list(_edges(text, blocks, starts))
    responses: dict[int, tuple[list[int], list[int]]] = {}
    for index, snippet in enumerate(snippets):
        if not snippet.skipped:
            sides = responses.setdefault(bisect_right(starts, snippet.line), ([], []))
            sides[bisect_right(edges, snippet.line) % 2].append(index)
    for answer, drafts in responses.values():
        for index in set(drafts) - _needed(drafts, [snippets[each] for each in answer], snippets):
            result[index] = replace(snippets[index], skipped=DRAFT)
    return result


def _edges(text: str, blocks: Sequence[Block], starts: list[int]) -> Iterator[int]:
    """The first line of each stretch of reasoning, and its last. One never closed is no stretch."""
    spans = [edge for block in blocks if _is_enclosed(block) for edge in _inside(block)]
    spans.sort()
    line, counted, opened, last = 1, 0, 0, 0
    for tag in _TAG.finditer(text):
        line, counted = line + text.count("\n", counted, tag.start()), tag.start()
        if bisect_right(spans, line) % 2:
            continue
        start = starts[bisect_right(starts, line) - 1]
        opened = opened if opened >= start else 0
        if tag["opens"]:
            opened = opened or line
        # Some chat templates put the first opening tag in the prompt.
        elif opened or (last < start and tag[0].lstrip(" \t>") == "</think>"):
            yield from (opened or start, line)
            opened, last = 0, line


def _is_enclosed(block: Block) -> bool:
    is_closed = bool(block.origins) or block.end > block.first + len(block.body)
    return block.kind == "fenced" and is_closed and block.end > block.start + 2


def _inside(block: Block) -> tuple[int, int]:
    """From 1: the line after its first, and its last."""
    return block.start + 2, block.end


def _needed(drafts: list[int], answer: list[Snippet], snippets: Sequence[Snippet]) -> set[int]:
    codes = {index: _Code(snippets[index]) for index in drafts}
    programs = [each for each in answer if _is_program(each)]
    given = [_Code(each) for each in programs]
    size = sum(len(code.words) for code in given)
    largest = max((len(code.words) for code in codes.values()), default=0)
    # A line or two outside the tags must not pass for the answer.
    is_answered = any(code.defines for code in given) or (size and 2 * size >= largest)
    if is_answered or any(each.form == "edit" for each in programs):
        return _used(codes, [_Code(each) for each in answer])
    return _last_versions(codes)


def _is_program(snippet: Snippet) -> bool:
    return is_program_language(snippet.language) and snippet.language != "shell"


def _used(drafts: dict[int, _Code], answer: list[_Code]) -> set[int]:
    """The last draft of each name that the answer uses and lacks, and what those use in turn."""
    defined = {name for code in answer for name in (*code.defines, *code.variables, *code.borrows)}
    written = {name for code in answer for name in code.module}
    functions = {name: at for at, code in drafts.items() for name in code.defines - defined}
    variables = {name: at for at, code in drafts.items() for name in code.variables - defined}
    modules = {name: at for at, code in drafts.items() for name in code.module - written}
    used, users = set[int](), list(answer)
    while users:
        code = users.pop()
        free = set(code.words) - code.defines
        wanted = ((functions, free), (variables, free - code.binds), (modules, code.imports))
        found = {table[name] for table, names in wanted for name in names if name in table} - used
        used |= found
        users += (drafts[index] for index in found)
    return used


def _last_versions(drafts: dict[int, _Code]) -> set[int]:
    kept, redone = set[int](), set[str]()
    for index, code in reversed(drafts.items()):
        if not code.defines or not code.defines <= redone:
            kept.add(index)
        redone |= code.defines
    return kept
