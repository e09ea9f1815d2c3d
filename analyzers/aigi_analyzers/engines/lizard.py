"""Functions and their complexity, from lizard's readers, for languages with no front end.

The `lizard` module itself is never imported: it puts the working folder on the import path.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise
from typing import Any
from zlib import crc32

from aigi_analyzers.big_o.summary import UnitCost
from aigi_analyzers.contracts.summary import UnitContract
from aigi_analyzers.engines import EngineError
from aigi_analyzers.languages.depth import check_brackets
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import FileFacts, UnitFacts
from aigi_analyzers.source import LimitError, Limits, Source
from aigi_analyzers.taint.summary import TaintSummary
from aigi_analyzers.test_reach.summary import UnitPaths

# Each language, with the extension by which lizard picks its reader.
READERS = dict(
    pair.split(":")
    for pair in """cobol:cbl dart:dart erlang:erl fortran:f90 fsharp:fs gdscript:gd gherkin:feature
    groovy:groovy kotlin:kt lua:lua objective-c:m ocaml:ml perl:pl php:php plsql:pls r:r ruby:rb
    scala:scala solidity:sol structured-text:st swift:swift tnsdl:sdl ttcn:ttcn twig:twig
    zig:zig""".split()
)
# Only in these does lizard follow nesting. Without it, its count is not cognitive complexity.
_NESTING = "gdscript kotlin objective-c perl php r scala solidity swift ttcn zig".split()
_NAME = regex(r"[$@%]?([^\W\d]\w*)")
# There are no statements to count. This many tokens stand for one, however the lines are laid out.
_TOKENS_A_STATEMENT = 10
_TOKENS_A_CHECK = 64
_BRACES = regex(r"[#$]\{|\}")
_LONGEST_OPERATOR = 3
_DECISION = "\0"


def figures_for(language: str) -> tuple[str, ...]:
    return ("cyclomatic", "cognitive") if language in _NESTING else ("cyclomatic",)


def facts_of(source: Source, limits: Limits) -> FileFacts:
    """Raises `LimitError` or `EngineError`."""
    try:
        context, tokens = _read(source, limits)
    except LimitError:
        raise
    except Exception as error:
        raise EngineError(f"lizard failed ({type(error).__name__})") from None
    top = context.global_pseudo_function
    functions = sorted(
        (each for each in context.fileinfo.function_list if each is not top),
        key=lambda each: (each.start_line, -each.end_line),
    )
    last_line = source.text.rstrip("\n").count("\n") + 1
    describe = partial(_unit, has_cognitive=source.language in _NESTING)
    units = [describe(top, tokens[top], "<module>", (1, last_line), 0)]
    around = [0]
    for function in functions:
        lines = (max(1, function.start_line), min(max(1, function.end_line), last_line))
        while len(around) > 1 and units[around[-1]].end_line < max(lines[0] + 1, lines[1]):
            around.pop()
        name = function.name.replace("::", ".").strip()
        name = "<anonymous>" if not name or name.startswith(("(anonymous", "<anon")) else name
        units.append(describe(function, tokens[function], name, lines, around[-1]))
        around.append(len(units) - 1)
    return FileFacts(
        units=tuple(units),
        is_empty=not any(tokens.values()),
        measured=("complexity",),
        why_unmeasured=f"of {source.language}, only functions and their complexity are read",
    )


def _read(source: Source, limits: Limits) -> tuple[Any, dict[Any, list[str]]]:
    """lizard's own pipeline, less the step that obeys comments: `forgive`, `GENERATED CODE`."""
    from lizard_core import file_analyzer
    from lizard_core.file_info_builder import FileInfoBuilder
    from lizard_ext.cognitive_indent import _counter_for
    from lizard_languages import get_reader_for

    # Its tokenisers go over the rest of the text again for each brace that a string leaves open.
    check_brackets("".join(_BRACES.findall(source.text)), limits)
    name = f"source.{READERS[source.language]}"
    context = FileInfoBuilder(name)
    reader = get_reader_for(name)(context)
    type(context.global_pseudo_function).cognitive_complexity = 0
    counter, owned = _counter_for(reader), defaultdict(list)

    def noted(tokens: Iterable[str]) -> Iterator[str]:
        for number, token in enumerate(tokens):
            if number % _TOKENS_A_CHECK == 0 and _depth(reader) > 2 * limits.nesting_depth:
                raise LimitError("nesting_depth", limits)
            counter.process(token)
            owned[context.current_function].append(
                _DECISION if token in reader.conditions else token
            )
            yield token
        counter.finish()

    tokens = file_analyzer.preprocessing(reader.generate_tokens(_as_file(source)), reader)
    tokens = file_analyzer.line_counter(_without_comments(tokens, reader), reader)
    tokens = file_analyzer.token_counter(tokens, reader)
    for _ in reader(noted(file_analyzer.condition_counter(tokens, reader)), reader):
        pass
    return context, owned


def _depth(reader: Any) -> int:
    """Each token passes through a state machine for every block that is open, or through two."""
    deepest = len(reader.context.stacked_functions) + reader.context.current_nesting_level
    for machine in reader.parallel_states:
        depth = 0
        while hasattr(machine := getattr(machine, "_state", None), "saved_state"):
            depth += 1
        deepest = max(deepest, depth)
    return int(deepest)


def _as_file(source: Source) -> str:
    """Outside its opening tag PHP is a page's text, and answers often leave the tag out."""
    is_bare = source.language == "php" and "<?" not in source.text
    return f"<?php {source.text}" if is_bare else source.text


def _without_comments(tokens: Iterable[str], reader: Any) -> Iterator[str]:
    for token in tokens:
        if (comment := reader.get_comment_from_token(token)) is None:
            yield token
        else:
            yield from "\n" * (len(comment.splitlines()) - 1)


def _unit(
    function: Any,
    tokens: Sequence[str],
    name: str,
    lines: tuple[int, int],
    parent: int,
    has_cognitive: bool,
) -> UnitFacts:
    work = tuple(_statements(tokens))
    is_top, decides = name == "<module>", function.cyclomatic_complexity > 1
    pairs = (crc32(repr(pair).encode()) for pair in pairwise((0, *work)))
    owner, _, own_name = name.rpartition(".")
    return UnitFacts(
        name=own_name or name,
        qualified_name=name,
        kind="module" if is_top else "method" if owner else "function",
        line=lines[0],
        end_line=max(lines),
        parent=parent,
        owner=owner,
        shape=crc32(repr(work).encode()) + 1,
        cyclomatic=function.cyclomatic_complexity,
        cognitive=function.cognitive_complexity if has_cognitive else 0,
        flow_complexity=(
            function.cognitive_complexity if has_cognitive else function.cyclomatic_complexity - 1
        ),
        nesting=0,
        maintainability=0.0,
        statement_lines=(),
        work=work,
        substance=frozenset(pairs if decides and not is_top else ()),
        nested_loops=0,
        reachable_statements=0,
        reachable_decisions=0,
        is_hollow=False,
        is_test=False,
        continues=None,
        mentions=frozenset(found[1] for token in tokens if (found := _NAME.fullmatch(token))),
        passages=(),
        taint=TaintSummary(),
        cost=UnitCost(),
        contract=UnitContract(),
        paths=UnitPaths(),
    )


def _statements(tokens: Sequence[str]) -> Iterator[int]:
    """Shapes of runs of tokens, without names and values, so that a renamed copy has the same."""
    run: list[str] = []
    for token in (each for each in tokens if each != ";"):
        if run and (token == _DECISION or len(run) == _TOKENS_A_STATEMENT):
            yield crc32(" ".join(run).encode("utf-8", "replace"))
            run = []
        run.append(token if _is_mark(token) else "_")
    if run:
        yield crc32(" ".join(run).encode("utf-8", "replace"))


def _is_mark(token: str) -> bool:
    return len(token) <= _LONGEST_OPERATOR and not re.search(r"[\w'\"]", token)
