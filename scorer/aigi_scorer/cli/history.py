"""Show a run's layers as a table, with the trend and what moved each score. Writes nothing.

aigi-scorer history
aigi-scorer history docs --format json
"""

import argparse
import sys
from pathlib import Path

from aigi_scorer._printing import to_json
from aigi_scorer.loop.opening import open_project, recalled_layers
from aigi_scorer.reports.history import history_document, history_text


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: this folder")
    add("--format", choices=("text", "json"), default="text")


def run(arguments: argparse.Namespace) -> int:
    document = history_document(recalled_layers(*open_project(arguments.folder, None)))
    if arguments.format == "json":
        print(to_json(document), end="")
    else:
        print(history_text(document, with_bars="utf" in sys.stdout.encoding.lower()), end="")
    return 0
