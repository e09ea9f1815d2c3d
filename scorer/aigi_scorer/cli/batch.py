"""Score JSON Lines, each line on its own, and answer each in order.

A line is {"id": "a1", "files": {"answer.md": "...", "tests/test_x.py": "..."}}. Its answer is the
report of `check --format json`, with the id. A bad line gets {"id", "status": "error", "error"}.

  aigi-scorer batch samples.jsonl > scores.jsonl
"""

import argparse
import math
import sys
from collections.abc import Iterator, Mapping
from io import BufferedIOBase
from pathlib import Path
from typing import Any, cast

from aigi_scorer._decoding import decode, parse_json
from aigi_scorer._printing import to_json
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.project import project_of
from aigi_scorer.inputs.streams import line_groups
from aigi_scorer.reports.document import Document, report_of
from aigi_scorer.scoring.checking import check_texts, files_from
from aigi_scorer.settings import Settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", default="-", metavar="FILE", help="default: stdin")


def run(arguments: argparse.Namespace) -> int:
    settings = project_of(Path()).settings
    with _opened(arguments.file) as stream:
        for lines in line_groups(stream):
            sys.stdout.writelines(to_json(each, indent=None) for each in _answers(lines, settings))
            sys.stdout.flush()
    return 0


def _opened(argument: str) -> BufferedIOBase:
    try:
        return (
            cast(BufferedIOBase, sys.stdin.buffer) if argument == "-" else Path(argument).open("rb")
        )
    except OSError as error:
        raise ScorerError(f"{argument}: {error.strerror}") from None


def _answers(lines: list[tuple[int, bytes]], settings: Settings) -> Iterator[Document]:
    requests = [_request(number, line) for number, line in lines]
    cards = iter(check_texts([job for _, job in requests if not isinstance(job, str)], settings))
    for name, job in requests:
        if isinstance(job, str):
            yield {"id": name, "status": "error", "error": job}
        else:
            yield {"id": name, **report_of(next(cards))}


def _request(number: int, line: bytes) -> tuple[Any, Mapping[str, str] | str]:
    """The line's id, and its files or what is wrong with it."""
    place = f"line {number}"
    try:
        request = parse_json(decode(line, place), place)
    except ScorerError as error:
        return None, str(error).replace("at line 1, ", "at ")
    if not isinstance(request, dict):
        return None, f"{place}: must be an object with id and files"
    name = request.get("id")
    if isinstance(name, dict | list) or (isinstance(name, float) and not math.isfinite(name)):
        return None, f"{place}: id must be a string or a number"
    try:
        return name, files_from(request.get("files"))
    except ScorerError as error:
        return name, f"{place}: {error}"
