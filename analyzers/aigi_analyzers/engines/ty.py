"""ty: Python's types, in one run for many texts that cannot see each other, or for one project."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from msgspec import Struct

from aigi_analyzers.engines import Diagnostic, EngineError
from aigi_analyzers.engines.process import Engine, program, write_files
from aigi_analyzers.regexes import regex

NEWEST, OLDEST = "3.15", "3.11"

# No file or folder here has a name that `import` could spell, so no text can see another.
_LINE = regex(r"^text-(\d+)\.py:(\d+):\d+: \w+\[([\w-]+)\] (.*)", re.MULTILINE)
_PROJECT_LINE = regex(r"^project/(.+?):(\d+):\d+: \w+\[([\w-]+)\] (.*)", re.MULTILINE)
# Comments, a decorator and a script's inline settings would each turn checks off.
_SUPPRESSIONS = (r"ty(?<!\wty)(?:pe)?\s*:\s*ignore", "no_type_check", r"///(?<=# ///)")
_CRASH = regex(r"^(?:\S+ )?(?:error|fatal)\[(?:panic|io)\]", re.MULTILINE)
_SETTINGS = """\
[environment]
python = ".empty"
python-platform = "all"
python-version = "{version}"
root = {roots}
[analysis]
respect-type-ignore-comments = false
[rules]
all = "ignore"
"""
# The last resort, for a text that ty cannot finish. Real code needs a thousandth of it.
_PATIENCE_SECONDS = 30
_CHARACTERS_A_SECOND = 20_000


class Tree(Struct, frozen=True, kw_only=True):
    """Files that import each other, by their paths."""

    texts: Mapping[str, str]
    checked: Sequence[str]
    roots: Sequence[str]
    """The folders that imports start from."""
    packages: Path | None
    """An environment's `site-packages`. Nothing else of it is shown to ty."""
    stubs: Mapping[str, str]


def engine(codes: Iterable[str], version: str) -> Engine[str]:
    return Engine(
        name="ty",
        prepare=partial(_prepare, sorted(codes), version),
        # It runs beside slower work of ours, so more threads would only contend.
        environment=_environment() | {"TY_MAX_PARALLELISM": "1"},
        read=_diagnostics,
        patience=_patience,
    )


def tree_engine(codes: Iterable[str], version: str) -> Engine[Tree]:
    """It takes one tree at a time."""
    return Engine(
        name="ty",
        prepare=partial(_prepare_tree, sorted(codes), version),
        environment=_environment(),
        read=_tree_diagnostics,
        patience=lambda trees: _patience(list(trees[0].texts.values())),
    )


def _environment() -> dict[str, str]:
    return {key: os.environ[key] for key in ("SYSTEMROOT",) if key in os.environ}


def _patience(texts: Sequence[str]) -> float:
    return _PATIENCE_SECONDS + sum(map(len, texts)) / _CHARACTERS_A_SECOND


def _prepare(codes: Sequence[str], version: str, folder: Path, texts: Sequence[str]) -> list[str]:
    _set_up(folder, codes, version, ["."])
    _write(folder, {f"text-{number}.py": text for number, text in enumerate(texts)})
    return _command()


def _prepare_tree(
    codes: Sequence[str], version: str, folder: Path, trees: Sequence[Tree]
) -> list[str]:
    [tree] = trees
    roots = [f"project/{each}" for each in tree.roots]
    packages = _set_up(folder, codes, version, roots)
    for each in roots:
        (folder / each).mkdir(parents=True, exist_ok=True)
    _write(folder / "project", tree.texts)
    _write(packages, tree.stubs)
    if tree.packages:
        # ty does not follow the `.pth` files there, which may lead anywhere.
        (packages / "installed.pth").write_bytes(os.fsencode(tree.packages))
    _write(folder, {"checked": "\n".join(f"project/{name}" for name in tree.checked)}, str)
    return [*_command(), "@checked"]


def _command() -> list[str]:
    options = ["--config-file", "ty.toml", "--output-format", "concise", "--color", "never"]
    return [program("ty"), "check", *options, "--exit-zero", "--no-respect-ignore-files"]


def _diagnostics(printed: str) -> Iterator[tuple[int, Diagnostic]]:
    for number, line, code, message in _LINE.findall(_unless_crashed(printed)):
        yield int(number), Diagnostic("ty", code, int(line), message)


def _tree_diagnostics(printed: str) -> Iterator[tuple[int, Diagnostic]]:
    lines = re.sub(r"(?m)^project\\[^:]*", _with_slashes, _unless_crashed(printed))
    for path, line, code, message in _PROJECT_LINE.findall(lines):
        yield 0, Diagnostic("ty", code, int(line), message, path=path)


def _with_slashes(path: re.Match[str]) -> str:
    return path[0].replace("\\", "/")


def _unless_crashed(printed: str) -> str:
    if _CRASH.search(printed) or not printed:
        raise EngineError("ty crashed")
    return printed


def _set_up(folder: Path, codes: Sequence[str], version: str, roots: Sequence[str]) -> Path:
    """Gives an empty `site-packages`. With none named, ty would read those installed beside it."""
    empty = folder / ".empty"
    packages = empty / ("Lib" if os.name == "nt" else f"lib/python{version}") / "site-packages"
    packages.mkdir(parents=True)
    (empty / "pyvenv.cfg").write_text(f"home = {empty}\n", encoding="utf-8")
    settings = _SETTINGS.format(version=version, roots=json.dumps(roots, ensure_ascii=False))
    rules = "".join(f'{code} = "warn"\n' for code in codes)
    # The second ends ty's search for a project in the folders above.
    _write(folder, {"ty.toml": settings + rules, "pyproject.toml": "[tool.ty]\n"}, str)
    return packages


def _unsuppressed(text: str) -> str:
    """One pattern at a time: each starts with fixed text, which is sought many times faster."""
    for pattern in _SUPPRESSIONS:
        text = re.sub(pattern, "unheeded", text)
    return text


def _write(
    folder: Path, texts: Mapping[str, str], edited: Callable[[str], str] = _unsuppressed
) -> None:
    write_files(folder, {name: edited(text) for name, text in texts.items()})
