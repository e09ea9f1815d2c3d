"""Serve score-layer, score-code, rank-answers and explain over the Model Context Protocol.

It speaks on stdio, and touches only the project and the cache. It needs the extra `mcp`.

  aigi-scorer mcp
"""

import argparse
import os
from importlib.util import find_spec
from pathlib import Path

from aigi_scorer.errors import ScorerError
from aigi_scorer.loop.run import open_project


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: this project"
    )


def run(arguments: argparse.Namespace) -> int:
    if find_spec("mcp") is None:
        raise ScorerError("the server needs the extra: in a clone, pip install '.[mcp]'")
    from aigi_scorer.cli._mcp_server import server_for

    _, project = open_project(arguments.folder, None)
    os.chdir(project.root)
    server_for(project).run()
    return 0
