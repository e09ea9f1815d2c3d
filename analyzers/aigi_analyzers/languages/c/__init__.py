"""C and C++, through tree-sitter."""

import re
from typing import cast

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.c import calls, declarations, expressions, statements, variables
from aigi_analyzers.languages.c.arms import add_arms
from aigi_analyzers.languages.c.grammar import Preprocessed
from aigi_analyzers.languages.c.lexing import NOT_CODE
from aigi_analyzers.languages.c.reader import Reader
from aigi_analyzers.languages.parsed import Parsed, at
from aigi_analyzers.languages.treesitter.dispatch import Table
from aigi_analyzers.languages.treesitter.front_end import FrontEnd
from aigi_analyzers.languages.treesitter.objects import with_receivers
from aigi_analyzers.source import Limits, Source

_CLEANUP = re.compile(r"(?:\(\(|gnu::)_*cleanup_*\(|\b(?:_cleanup_\w*|g_auto(?:free|ptr)|__free)\b")
_PARTS = (expressions, calls, variables, declarations, statements)
_TABLE = cast(Table, {kind: lower for part in _PARTS for kind, lower in part.TABLE.items()})


def parse(source: Source, limits: Limits) -> Parsed:
    never_returning: set[str] = set()
    parsed = _front_end(source, limits, never_returning).parse(source, limits)
    if parsed.module:
        parsed.module.never_returning = frozenset(never_returning)
    return parsed


def parses(source: Source, limits: Limits) -> bool:
    return _front_end(source, limits, set()).parses(source, limits)


def _front_end(source: Source, limits: Limits, never_returning: set[str]) -> FrontEnd:
    text = Preprocessed(source, limits)
    return FrontEnd(
        readings=text.readings,
        top_level=lambda tree: _top_level(tree, text, source, never_returning),
        fault_in=text.fault_in,
        not_code=NOT_CODE,
    )


def _reader(text: Preprocessed) -> Reader:
    lower = Reader(_TABLE, text.called, sees_headers=text.sees_headers)
    lower.macros, lower.callbacks = text.function_macros(), text.callbacks
    return lower


def _top_level(
    tree: Raw, text: Preprocessed, source: Source, never_returning: set[str]
) -> list[m.Node]:
    """Adds to `never_returning` the functions that are declared so."""
    lower = _reader(text)
    # The grammar refuses these in most places, so a repair has taken them out of the tree.
    lines = enumerate(source.text.split("\n"), 1) if _CLEANUP.search(source.text) else ()
    lower.cleaned_up = {number for number, line in lines if _CLEANUP.search(line)}
    includes = [
        at(m.Import(each.rest.strip(' \t"<>')), each.line)
        for each in text.stripped.directives
        if each.word == "include"
    ]
    macros = lower.statements(text.definitions())
    for each in macros:
        if isinstance(each, m.Function):
            each.decorators = [at(m.Name("macro"), each.line)]
    body = lower.statements(tree.named_children)
    never_returning.update(filter(lower.never_returns, lower.never_returning))
    for build, other in text.other_builds():
        add_arms(body, _reader(build).statements(other.named_children), build.stripped.chosen)
    body = with_receivers(declarations.with_methods_inside(body, lower))
    return [*includes, *sorted([*macros, *body], key=lambda each: each.line)]
