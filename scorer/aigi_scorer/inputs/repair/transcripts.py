"""Code as an interpreter, a notebook or a viewer shows it: prompts, magics and line numbers."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.inputs.repair.lines import IN_STRING, Line, depth_change, joined, masked

_PYTHON_PROMPT = regex(r"\s*+(?:>>>|In ?\[[\d ]*\]:)(?: |$)")
_NODE_PROMPT = regex(r">(?: |$)")
_CONTINUATION = regex(r"\s*+\.\.\.:?(?: |$)")
_DEFINITION = regex(r"(?:export |async )*+(?:def|function) \w+[(<\[]|class \w+.*[:{]$")
_STATEMENT = regex(
    r"(?:import|from|for|while|if|with|try|const|let|var|export|type|interface|await|return)\b"
    r"|[\w.\[\]\"']++(?:, \w++)*+ [-+*/|]?= "
)
_CALL = regex(r"(?:[a-z_$]|[A-Z]\w*+\.)[\w.]*+\(")
_VALUE = regex(r"(?:array|tensor|dict_\w+|range|set|frozenset|deque|defaultdict|datetime\.\w+)\(")
_TIMED = regex(r"%(?:time|timeit|prun)(?: -\w ?\d*)* +")
_MAGIC = regex(r"%%?[A-Za-z]|![^=]|\?{1,2}[\w.]+$|[\w.]+\?{1,2}$")
_CAPTURE = regex(r"([\w, ]{1,80}= ?)([!%][A-Za-z].*)")
_SHELL_ESCAPE = regex(r"\s*+(?:[\w, ]{1,80}= ?)?(?:!|%(?:system|sx) )")
_GUTTER = regex(r"\s{0,8}(\d{1,6})(?: ?[|│:] ?|\t|$)")


def has_prompts(lines: Sequence[Line]) -> bool:
    return any(_PYTHON_PROMPT.match(line.text) for line in lines[:5])


def without_prompts(lines: Sequence[Line], language: str) -> list[Line]:
    """Keep what was typed and drop what was printed."""
    prompt = _PYTHON_PROMPT if language == "python" else _NODE_PROMPT
    if not _is_session(lines, language):
        return list(lines)
    rows: list[tuple[bool, Line]] = []
    for line in lines:
        mark = prompt.match(line.text) or (rows and rows[-1][0] and _CONTINUATION.match(line.text))
        rows.append((True, line.with_text(line.text[mark.end() :])) if mark else (False, line))
    kept: list[Line] = []
    for typed, group in groupby(rows, key=lambda row: row[0]):
        run = [line for _, line in group]
        kept += run if typed or _is_code(run, language) else []
    return kept


def _is_session(lines: Sequence[Line], language: str) -> bool:
    if language != "python":
        return bool(lines and _NODE_PROMPT.match(lines[0].text))
    return any(map(_PYTHON_PROMPT.match, masked(lines, language))) or has_prompts(lines[:1])


def _is_code(run: list[Line], language: str) -> bool:
    """Otherwise one prompt at the top would hide a whole program as its output."""
    if any(_DEFINITION.match(line.text) for line in run):
        return True
    return any(
        _STATEMENT.match(line.text) or (_CALL.match(line.text) and not _VALUE.match(line.text))
        for line in run
    ) and parses(joined(run), language)


def without_magics(lines: Sequence[Line]) -> list[Line]:
    """Turn IPython's `%magic`, `!command` and `name?` lines into comments."""
    result: list[Line] = []
    depth, continued = 0, False
    for line, mask in zip(lines, masked(lines, "python"), strict=True):
        words = line.text.lstrip()
        margin = line.text.removesuffix(words)
        if continued:
            text = f"# {line.text}"
        elif depth > 0 or mask.startswith(IN_STRING):
            text = line.text
        elif timed := _TIMED.match(words):
            text = margin + words[timed.end() :]
        elif _MAGIC.match(words):
            text = f"{margin}pass  # {words}" if margin else f"# {words}"
        elif capture := _CAPTURE.match(words):
            text = f"{margin}{capture[1]}{SCAFFOLD}  # {capture[2]}"
        else:
            text = line.text
        continued = text != line.text and text.endswith("\\")
        depth += depth_change(mask) if text == line.text else 0
        result.append(line.with_text(text))
    return result


def shell_commands(lines: Sequence[Line]) -> list[Line]:
    """The lines that IPython hands to a shell, as `!command` does."""
    commands: list[Line] = []
    continued = False
    for line, as_python in zip(lines, without_magics(lines), strict=True):
        if continued or (line != as_python and _SHELL_ESCAPE.match(line.text)):
            commands.append(line)
            continued = line.text.endswith("\\")
    return commands


def without_line_numbers(lines: Sequence[Line]) -> list[Line]:
    """Only if every line has a number, and the numbers count up by one."""
    filled = [line for line in lines if line.text.strip()]
    gutters = [gutter for line in filled if (gutter := _GUTTER.match(line.text))]
    if len(gutters) < max(len(filled), 2) or any(
        int(second[1]) != int(first[1]) + 1 for first, second in pairwise(gutters)
    ):
        return list(lines)
    return [ln.with_text(ln.text[mark.end() :]) for ln, mark in zip(filled, gutters, strict=True)]
