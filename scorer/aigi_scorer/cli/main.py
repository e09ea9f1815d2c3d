"""Dispatch to a command, and turn every expected failure into one line and an exit code."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module

from aigi_scorer._version import SCORING_VERSION, __version__
from aigi_scorer.errors import ScorerError

# Each is a module here, with `run(arguments) -> int` and most with `configure(parser)`. Only the
# one that is asked for is imported.
_COMMANDS = {
    "layer": "score an aiGI layer and write its scores file",
    "history": "show a run's layers, and what moved each score",
    "check": "score files, folders or markdown",
    "batch": "score JSON Lines, each line on its own",
    "rank": "order several answers to one task",
    "explain": "describe a rule, or list them all",
    "init": "set up a hook, a workflow or an agent",
    "hook": "the pre-commit hook",
    "claude-hook": "the hook for Claude Code",
    "agent-hook": "the hook for Codex, Cursor, Gemini CLI and Copilot",
    "mcp": "serve the scorer over the Model Context Protocol",
    "aggregate": "combine agents' confidence scores",
    "confidence": "rate how far an output can be trusted",
    "correlate": "cross-check signals about technologies",
}
_EPILOG = """\
examples:
  aigi-scorer layer
  aigi-scorer check src
  aigi-scorer check --help

Exit codes: 0 done, 1 gate failed, 2 bad input or incomplete analysis."""
_USAGE_ERROR = 2
# As a shell reports a command that a signal ended.
_SIGNALLED, _SIGINT, _SIGPIPE = 128, 2, 13


def main(argv: Sequence[str] | None = None) -> int:
    """With no `argv` this is the process's own command, which ends the process."""
    if argv is not None:
        return _run(argv)
    from aigi_scorer.cli._process import begin, end

    begin()
    try:
        code = _run(sys.argv[1:])
    except Exception as error:
        # A fault of ours must not read as a verdict, which is 1, or 2 to an agent.
        sys.excepthook(type(error), error, error.__traceback__)
        code = 1 if sys.argv[1:2] in (["claude-hook"], ["agent-hook"]) else _USAGE_ERROR
    return end(code)


def _run(words: Sequence[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        code = _dispatch(words)
        sys.stdout.flush()
    except KeyboardInterrupt as ending:
        return _SIGNALLED + int(ending.args[0] if ending.args else _SIGINT)
    except BrokenPipeError:
        return _SIGNALLED + _SIGPIPE
    except ScorerError as error:
        return _refuse(str(error))
    except OSError as error:
        return _refuse(f"{error.filename or 'input or output failed'}: {error.strerror or error}")
    return code


def _dispatch(words: Sequence[str]) -> int:
    try:
        arguments = _parser(words).parse_args(words)
    except SystemExit as stop:
        return int(stop.code or 0)
    if getattr(arguments, "opens_scratch", False):
        return int(arguments.run(arguments))
    from aigi_scorer._scratch import scratch_folder

    with scratch_folder():
        return int(arguments.run(arguments))


def _refuse(message: str) -> int:
    from aigi_scorer._printing import complain

    with suppress(OSError):
        complain(message)
    return _USAGE_ERROR


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    # argparse makes a formatter for each option, and asking for the terminal's width is slow.
    unsized = partial(argparse.HelpFormatter, width=80)
    parser = argparse.ArgumentParser(
        prog="aigi-scorer",
        description="Score code without running it, and tell the aiGI loop whether to go on.",
        epilog=_EPILOG,
        formatter_class=unsized,
    )
    version = f"%(prog)s {__version__} (scoring version {SCORING_VERSION})"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    asked = _COMMANDS.keys() & words[:1]
    for name in asked or _COMMANDS:
        command = commands.add_parser(name, help=_COMMANDS[name], formatter_class=unsized)
        if asked:
            module = import_module(f"{__package__}.{name.replace('-', '_')}")
            command.description = module.__doc__
            command.set_defaults(run=module.run)
            if hasattr(module, "configure"):
                module.configure(command)
    for each in (parser, *commands.choices.values()):
        each.formatter_class = argparse.RawDescriptionHelpFormatter
    return parser
