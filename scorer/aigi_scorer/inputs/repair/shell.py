"""Shell as an answer shows it: with prompts, output, and blanks for the reader to fill in."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.inputs.language_detection import content
from aigi_scorer.inputs.repair.cuts import ends_in_gap
from aigi_scorer.inputs.repair.lines import IN_STRING, Line, Setting, joined, masked, wrapped

# `$`, `%` or an arrow, perhaps after `(venv)` and `user@host:~/app`. A lone `#` starts a comment.
_PROMPT = regex(
    r"[ \t]{0,8}(?:\([\w.-]{1,40}\) ?)?"
    r"(?:(?:\[?[\w.-]{1,40}@[\w.-]{1,60}[^\n$#%]{0,80}|(?:ba|z)?sh-[\d.]{1,8})[$#%]"
    r"|(?:~[\w./-]{0,80} ?)?[$%\u276f\u279c])(?: +|$)"
)
_WAITS = regex(r"(?:\b(?:do|then)|[{|\\]|&&)\s?$")
_HEREDOC = regex(r"""(?<!<)<<-? ?['"]?([A-Za-z_]\w*)""")
_MORE = regex(r"^[ \t]{0,8}(?:heredoc|d?quote|pipe|for|then)?>(?: |$)")
_BLANK = regex(r"(?<![<\w)])<[^\W\d](?:[\w .,:/|@'-]{0,60}[\w.])?>|(?<=\w)<[^\W\d][\w-]{1,60}>")
_BLOCK_WORD = regex(r"(?:^|[;&|])\s*+(if|fi|case|esac|do|done|\})(?![^\s;])|(\{)\s*$")
_CLOSERS = {"if": "fi", "case": "esac", "do": "done", "{": "}"}
_OPENERS = {
    "fi": "if :; then :",
    "esac": f"case {SCAFFOLD} in",
    "done": "while :; do :",
    "}": "{ :",
}


def typed(lines: Sequence[Line]) -> list[Line]:
    """Of a session, what was typed. The grammar would take a prompt and its output for commands."""
    texts = zip(lines, masked(lines, "shell"), strict=True)
    if not any(_PROMPT.match(line.text) and mask[:1] != IN_STRING for line, mask in texts):
        return list(lines)
    kept: list[Line] = []
    for is_typed, group in groupby(_rows(lines), key=lambda row: row[0]):
        run = [line for _, line in group]
        kept += run if is_typed or _is_script(run) else []
    return kept


def readings(lines: Sequence[Line], setting: Setting) -> Iterator[list[Line]]:
    """Mended forms to try, the likeliest first."""
    masks = masked(lines, "shell")
    filled = [_filled_in(line, mask) for line, mask in zip(lines, masks, strict=True)]
    yield filled
    if lines and not setting.runs_out and (setting.old or ends_in_gap(lines, masks)):
        yield _with_blocks_paired(filled, masks)


def _rows(lines: Sequence[Line]) -> Iterator[tuple[bool, Line]]:
    """Each line without its prompt, and whether it was typed."""
    rest = iter(lines)
    last, is_waiting = None, False
    for line in rest:
        # `> app@1.0 test` is npm's output, unless the shell was waiting for more.
        more = _MORE.match(line.text) if is_waiting else None
        last = line.text[more.end() :] if more else _typed_after(last, line.text)
        is_waiting = bool(more or _WAITS.search(last or ""))
        yield last is not None, line if last is None else line.with_text(last)
        if heredoc := _HEREDOC.search(last or ""):
            yield from ((True, each) for each in _up_to(heredoc[1], rest))
            last = None


def _typed_after(last: str | None, text: str) -> str | None:
    """What was typed on a line, if anything. `last` is that of the line above."""
    if prompt := _PROMPT.match(text):
        return text[prompt.end() :]
    return text if (last or "").rstrip().endswith(("\\", "|", "&&")) else None


def _up_to(end: str, rest: Iterator[Line]) -> Iterator[Line]:
    for line in rest:
        yield (line := line.with_text(_MORE.sub("", line.text, count=1)))
        if line.text.strip() == end:
            return


def _is_script(run: list[Line]) -> bool:
    """Otherwise one prompt at the top would hide a whole script as its output."""
    shown = content.shown([line.text for line in run])
    is_shell = content.points_for("shell", shown) > content.points_for("output", shown)
    return is_shell and parses(joined(run), "shell")


def _filled_in(line: Line, mask: str) -> Line:
    text = line.text
    for blank in reversed(list(_BLANK.finditer(mask))):
        text = text[: blank.start()] + SCAFFOLD + text[blank.end() :]
    return line.with_text(text)


def _with_blocks_paired(lines: list[Line], masks: Sequence[str]) -> list[Line]:
    unclosed: list[str] = []
    unopened: list[str] = []
    for word in (found[1] or found[2] for mask in masks for found in _BLOCK_WORD.finditer(mask)):
        if word in _CLOSERS:
            unclosed.append(word)
        elif unclosed:
            unclosed.pop()
        else:
            unopened.append(word)
    before = "; ".join(_OPENERS[word] for word in reversed(unopened))
    after = "; ".join(_CLOSERS[word] for word in reversed(unclosed))
    return wrapped(lines, before, after if after.startswith("esac") else after and f":; {after}")
