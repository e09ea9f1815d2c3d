"""Lower redirections and here-documents."""

from collections.abc import Iterator

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell.arithmetic import variable
from aigi_analyzers.languages.shell.script import Script, call
from aigi_analyzers.languages.shell.streams import substituted
from aigi_analyzers.languages.shell.words import interpolated, joined, literal, split_word
from aigi_analyzers.languages.treesitter.dispatch import placed, text_of
from aigi_analyzers.regexes import regex

# The grammar overlooks some of these in a here-document.
_IN_HEREDOC = regex(r"\\([$`\\])|\$(?:([\d@]|[A-Za-z_]\w*)|\{(\w+)\})")


def redirection(script: Script, raw: Raw) -> tuple[str, m.Node]:
    """The stream's name, and the text that is read or the path that is written."""
    if raw.type == "heredoc_redirect":
        return "stdin", _heredoc(script, raw)
    if raw.type == "herestring_redirect":
        return "stdin", script.inner(raw)
    target = raw.child_by_field_name("destination")
    value = split_word(script, target) if target else literal("")
    stream = _stream(raw, text_of(target))
    return stream, substituted(value) or placed(
        call("cat", value), raw
    ) if stream == "stdin" else value


def _stream(raw: Raw, target: str) -> str:
    operator = next((each.type for each in raw.children if not each.is_named), "")
    if text_of(raw.child_by_field_name("descriptor")) not in ("", "0", "1") or operator == "<&":
        return "descriptor"
    if operator == ">&" or target in ("/dev/stderr", "/dev/tty"):
        return "stderr"
    return "stdin" if operator == "<" else "append" if operator.endswith(">>") else "stdout"


def _heredoc(script: Script, raw: Raw) -> m.Node:
    parts = {each.type: each for each in raw.children}
    body = parts.get("heredoc_body")
    if body is None or text_of(parts.get("heredoc_start"))[:1] in "'\"\\":
        return placed(m.Literal(text_of(body)), body or raw)

    def expanded(text: str) -> Iterator[m.Node]:
        start = 0
        for found in _IN_HEREDOC.finditer(text):
            yield m.Literal(text[start : found.start()] + (found[1] or ""))
            yield from [] if found[1] else [variable(script, found[2] or found[3])]
            start = found.end()
        yield m.Literal(text[start:])

    return placed(joined(interpolated(script, body, expanded)), body)
