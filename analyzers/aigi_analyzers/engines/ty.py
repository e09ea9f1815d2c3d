"""ty: Python's types, from its bundled stubs and the given texts alone, in one run for many."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

from aigi_analyzers.engines import EngineError, Remark

NEWEST, OLDEST = "3.14", "3.11"
Outcome = list[Remark] | EngineError

# No file or folder here has a name that `import` could spell, so no text can see another.
_LINE = re.compile(r"^text-(\d+)\.py:(\d+):\d+: \w+\[([\w-]+)\] (.*)", re.MULTILINE)
# Comments, a decorator and a script's inline settings would each turn checks off.
_SUPPRESSION = re.compile(r"\b(?:type|ty)\s*:\s*ignore|no_type_check|(?<=# )///")
_CRASH = re.compile(r"^(?:\S+ )?(?:error|fatal)\[(?:panic|io)\]", re.MULTILINE)
_SETTINGS = """\
[environment]
python = ".empty"
python-platform = "all"
python-version = "{version}"
[analysis]
respect-type-ignore-comments = false
[rules]
all = "ignore"
"""
# The last resort, for a text that ty cannot finish. Real code needs a thousandth of it.
_PATIENCE_SECONDS = 30
_CHARACTERS_A_SECOND = 20_000


def check(texts: Sequence[str], codes: Iterable[str], version: str) -> list[Outcome]:
    """Each text's remarks, or why ty could not finish it."""
    distinct = list(dict.fromkeys(texts))
    settings = _SETTINGS.format(version=version) + "".join(f'{c} = "warn"\n' for c in sorted(codes))
    outcomes = dict(zip(distinct, _halving(distinct, settings, version), strict=True))
    return [outcomes[text] for text in texts]


def _halving(texts: Sequence[str], settings: str, version: str) -> list[Outcome]:
    try:
        return [*_run(texts, settings, version)] if texts else []
    except EngineError as error:
        if len(texts) == 1 or isinstance(error.__cause__, OSError):
            return [error] * len(texts)
    # One text that aborts ty must not cost the others their results.
    halves = texts[: len(texts) // 2], texts[len(texts) // 2 :]
    return [outcome for half in halves for outcome in _halving(half, settings, version)]


def _run(texts: Sequence[str], settings: str, version: str) -> list[list[Remark]]:
    from ty import find_ty_bin

    try:
        with tempfile.TemporaryDirectory(prefix="aigi-scorer-") as name:
            folder = Path(name).resolve()
            _lay_out(folder, texts, settings, version)
            options = ["--config-file", "ty.toml", "--output-format", "concise", "--color", "never"]
            done = subprocess.run(
                [find_ty_bin(), "check", *options, "--exit-zero", "--no-respect-ignore-files"],
                cwd=folder,
                env={key: os.environ[key] for key in ("SYSTEMROOT",) if key in os.environ},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=_PATIENCE_SECONDS + sum(map(len, texts)) / _CHARACTERS_A_SECOND,
            )
    except OSError as error:
        raise EngineError(f"ty could not be run: {error.strerror or error}") from error
    except subprocess.TimeoutExpired:
        raise EngineError("ty did not finish") from None
    printed = done.stdout.decode("utf-8", "replace").replace("\r\n", "\n")
    if done.returncode or b"panicked" in done.stderr or _CRASH.search(printed) or not printed:
        raise EngineError(f"ty stopped with exit code {done.returncode}")
    remarks: list[list[Remark]] = [[] for _ in texts]
    for number, line, code, message in _LINE.findall(printed):
        remarks[int(number)].append(Remark("ty", code, int(line), message))
    return remarks


def _lay_out(folder: Path, texts: Sequence[str], settings: str, version: str) -> None:
    """With no environment named, ty would read the packages installed beside it."""
    empty = folder / ".empty"
    packages = "Lib" if os.name == "nt" else f"lib/python{version}"
    (empty / packages / "site-packages").mkdir(parents=True)
    (empty / "pyvenv.cfg").write_text(f"home = {empty}\n", encoding="utf-8")
    (folder / "ty.toml").write_text(settings, encoding="utf-8")
    # It also ends ty's search for a project in the folders above.
    (folder / "pyproject.toml").write_text("[tool.ty]\n", encoding="utf-8")
    for number, text in enumerate(texts):
        plain = _SUPPRESSION.sub("unheeded", text)
        (folder / f"text-{number}.py").write_bytes(plain.encode("utf-8", "replace"))
