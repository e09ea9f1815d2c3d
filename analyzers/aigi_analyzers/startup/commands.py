"""What a command line starts: a file, or a Python module and perhaps an object in it."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from msgspec import Struct

from aigi_analyzers.regexes import regex

_WRAPPER = regex(
    r"(?:(?:exec|env|cross-env|npx|dumb-init|tini|--|(?:uv|poetry|pipenv|pdm) run(?: --[\w-]+)*"
    r"|\w+=\S*) )*+"
)
_PYTHON = regex(r"python[\d.]*")
_SERVERS = ("uvicorn", "gunicorn", "hypercorn", "daphne", "granian", "waitress-serve")
_APPLICATION = regex(r"(?!(?:unix|python|egg|file|tcp):)([A-Za-z_][\w.]*):([A-Za-z_]\w*)\S*")
_FOLDER_OPTIONS = ("--app-dir", "--chdir", "--pythonpath", "--working-dir")
_NODE_VALUES = ("-r", "--require", "--import", "--loader", "--experimental-loader", "--env-file")
_NODE_SWITCH = regex(
    r"--(?:[\w-]+=.*|watch|inspect|no-[\w-]+|(?:experimental|enable|trace|expose)-[\w-]+)"
)
_RUNNERS = {
    **dict.fromkeys(("nodemon", "tsx", "ts-node", "ts-node-dev", "bun"), r"\.[cm]?[jt]s"),
    **dict.fromkeys(("streamlit", "fastapi"), r"\.py"),
}
_SUBCOMMANDS = ("run", "dev", "watch")
_PLAIN_PATH = regex(r"[\w./@-]+")
MAKES_FILES = regex(
    r"(?<![\w-])(?:cp|mv|ln|tar|unzip|rsync|clone|make|tsc|build|compile|bundle|generate|esbuild"
    r"|webpack|rollup|babel|tsup|startproject)(?![\w-])|\.sh\b"
)


class Start(Struct, frozen=True):
    runner: str
    folder: str
    """From where the command begins."""
    file: str = ""
    module: str = ""
    attribute: str = ""


def starts_in(command: str | Sequence[str], folder: str = "") -> Iterator[Start]:
    """Up to the first step that could make what a later one starts."""
    for given in _steps(command) if isinstance(command, str) else [list(command)]:
        wrapper = _WRAPPER.match("".join(f"{each.replace(' ', '_')} " for each in given))
        words = given[wrapper[0].count(" ") if wrapper else 0 :]
        match words:
            case ["cd", inner] if _PLAIN_PATH.fullmatch(inner):
                folder = posixpath.join(folder, inner)
            case [shell, "-c" | "-lc" | "-ec", script, *_] if shell.endswith("sh"):
                yield from starts_in(script, folder)
            case ["cd" | "pushd" | "source" | "." | "if" | "for" | "while" | "case", *_]:
                return
            case [program, *arguments]:
                start = _start(program, arguments, folder)
                if start and _PLAIN_PATH.fullmatch(start.folder + start.file + start.module):
                    yield start
                if MAKES_FILES.search(" ".join(words)):
                    return


def _steps(script: str) -> list[list[str]]:
    """None at all if it holds syntax that is not followed: a subshell, a redirect, a fallback."""
    lexer = shlex.shlex(script.replace("\\\n", " ").replace("\n", " ; "), None, True, True)
    lexer.whitespace_split = True
    try:
        words = list(lexer)
    except ValueError:
        return []
    if not {"(", ")", "||", ">", ">>"}.isdisjoint(words):
        return []
    steps = groupby(words, ("&&", ";", "&", "|").__contains__)
    return [list(step) for is_joint, step in steps if not is_joint]


def _start(program: str, arguments: list[str], folder: str) -> Start | None:
    runner = posixpath.basename(program)
    if _PYTHON.fullmatch(runner):
        return _of_python([e for e in arguments if e not in ("-u", "-B", "-O", "-OO")], folder)
    if runner in _SERVERS:
        return _of_server(runner, arguments, folder)
    if runner == "node":
        return _of_node(arguments, folder)
    suffix = r"\.sh" if runner in ("sh", "bash") else _RUNNERS.get(runner)
    file = next((each for each in arguments if each not in _SUBCOMMANDS), "")
    if suffix and re.search(f"{suffix}$", file) and not file.startswith("-"):
        return Start(runner, folder, file)
    is_script = "/" in program and program.endswith((".sh", ".py"))
    return Start("", folder, program) if is_script else None


def _of_node(arguments: list[str], folder: str) -> Start | None:
    pairs = pairwise(["", *arguments])
    rest = (
        word for before, word in pairs if before not in _NODE_VALUES and word not in _NODE_VALUES
    )
    file = next((each for each in rest if not _NODE_SWITCH.fullmatch(each)), "-")
    return None if file.startswith("-") or file == "inspect" else Start("node", folder, file)


def _of_python(arguments: list[str], folder: str) -> Start | None:
    match arguments:
        case ["-m", module, *rest]:
            return _start(module, rest, folder) or Start("python", folder, module=module)
        case [file, *_] if file.endswith(".py") and not file.startswith("-"):
            return Start("python", folder, file)
    return None


def _of_server(runner: str, arguments: list[str], folder: str) -> Start | None:
    words = [part for each in arguments for part in each.split("=", each.startswith("--"))]
    application = None
    for option, word in pairwise(["", *words]):
        if option in _FOLDER_OPTIONS:
            folder = posixpath.join(folder, word)
        elif not re.fullmatch(r"-k|--(?:[\w-]+-class|loop|http|ws)", option):
            application = application or _APPLICATION.fullmatch(word)
    return Start(runner, folder, "", application[1], application[2]) if application else None
