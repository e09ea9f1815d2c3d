"""Options that several commands take."""

import argparse
import os
from pathlib import Path

from aigi_analyzers.scales import SEVERITIES
from aigi_scorer.errors import ScorerError


def add_test_results(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--test-results",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="JUnit XML of a test run; a failure blocks; repeatable",
    )


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jobs", type=int, metavar="N", help="processes to use (default: one for each core)"
    )


def add_fail_on(options: argparse._ActionsContainer) -> None:
    options.add_argument(
        "--fail-on",
        choices=(*SEVERITIES, "never"),
        default="high",
        metavar="SEVERITY",
        help="the least that fails: low, medium, high (default), critical or never",
    )


def add_fail_on_complexity(options: argparse._ActionsContainer) -> None:
    about = "fail on a function over complexity_max"
    options.add_argument("--fail-on-complexity", action="store_true", help=about)


def add_no_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the cache")


def jobs_from(given: int | None) -> int:
    if given is not None and given < 1:
        raise ScorerError(f"--jobs must be 1 or more, not {given}")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return given or cores or 1
