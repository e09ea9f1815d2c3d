"""All that `check` has to say, as text that is ready to send and can be kept for the next run."""

import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from aigi_scorer._storage import write_output
from aigi_scorer.errors import ScorerError

Output = tuple[str, Path | None]
"""A format and its file. None is standard output."""
IN_COLOUR = "terminal"


class Reply(NamedTuple):
    code: int
    reports: list[str]
    """One for each output."""
    step_summary: str = ""
    warnings: str = ""

    def to_bytes(self) -> bytes:
        return json.dumps(self).encode()


def reply_in(data: bytes | None) -> Reply | None:
    try:
        return Reply(*json.loads(data or b""))
    except (ValueError, TypeError):
        return None


def has_colour() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


def send(reply: Reply, outputs: Sequence[Output]) -> int:
    for (_, path), report in zip(outputs, reply.reports, strict=True):
        if path:
            write_output(path, report)
        else:
            sys.stdout.write(report)
    if reply.step_summary and (name := os.environ.get("GITHUB_STEP_SUMMARY")):
        try:
            with Path(name).open("a", encoding="utf-8") as summary:
                summary.write(reply.step_summary)
        except OSError as error:
            raise ScorerError(f"cannot write the step summary: {error.strerror}") from None
    sys.stderr.write(reply.warnings)
    return reply.code
