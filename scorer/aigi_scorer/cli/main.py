"""Dispatch to a command, and turn every expected failure into one line and an exit code."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from aigi_scorer._printing import printable
from aigi_scorer._version import __version__
from aigi_scorer.errors import ScorerError

# Each is a module here, with `run(arguments) -> int` and most with `configure(parser)`. Only the
# one that is asked for is imported.
_COMMANDS = {
    "layer": "score an aiGI layer and write its scores file",
    "history": "show a run's layers, and what moved each score",
    "check": "score files, folders or markdown",
    "batch": "score JSON Lines, each line on its own",
    "explain": "describe a rule, or list them all",
    "init": "set up a hook, a workflow or an agent",
    "hook": "the pre-commit hook",
    "claude-hook": "the hook for Claude Code",
    "mcp": "serve the scorer over the Model Context Protocol",
    "aggregate": "combine agents' confidence scores",
    "confidence": "rate how far an output can be trusted",
    "correlate": "cross-check signals about technologies",
}
_USAGE_ERROR = 2
_INTERRUPTED = 130
_PIPE_CLOSED = 141


def main(argv: Sequence[str] | None = None) -> int:
    if argv is None and sys.getfilesystemencoding() == "ascii":
        # In the C locale Python could not name a file that an answer links to.
        restart = [sys.executable, "-X", "utf8", "-P", "-m", "aigi_scorer", *sys.argv[1:]]
        os.execv(sys.executable, restart)
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        arguments = _parser(words).parse_args(words)
        code: int = arguments.run(arguments)
        sys.stdout.flush()
    except ScorerError as error:
        print(f"aigi-scorer: {printable(str(error))}", file=sys.stderr)
        return _USAGE_ERROR
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # Python flushes again on exit, and would complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    return code


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="aigi-scorer",
        description="Score code without running it, and tell the aiGI loop whether to go on.",
        epilog="Exit codes: 0 done, 1 gate failed, 2 bad input or incomplete analysis.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter
        )
        if name in words[:1]:
            module = import_module(f"{__package__}.{name.replace('-', '_')}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            if hasattr(module, "configure"):
                module.configure(command)
    return parser
