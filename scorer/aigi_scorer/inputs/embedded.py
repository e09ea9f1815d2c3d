"""Code that a script or a page carries: heredocs, `python -c`, `node -e` and `<script>`."""

import re
from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import NamedTuple

from msgspec.structs import replace

from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.inputs.identify import PAGES, language_of_path, language_of_shebang
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.naming import as_range
from aigi_scorer.inputs.paths import paths_in
from aigi_scorer.inputs.repair.templates import rendered
from aigi_scorer.inputs.snippet import Host, Snippet

# Every alternative succeeds once its opening has matched, so nothing is scanned twice.
# A `<script>` in quotes, or between two words, is only talked about.
_CARRIER = regex(
    r"""(?<!<)<<(?P<dash>-?)[ ]?(?P<quote>['"\\]?)(?P<end>[A-Za-z_]\w{0,40}+)['"]?
        (?=[ ]{0,9}(?:[>|&;)\n]|\d>))
    | (?<![\w.-])(?P<program>python[\d.]{0,5}|node)(?:[ ]-[\w=-]{1,30}){0,4}?[ ](?:-[cep]|--eval)[ ]
        (?:'(?P<literal>(?:[^']++|'\\''|'"'"')*+)'?|"(?P<expanded>(?:[^"\\]++|\\.?)*+)"?)
    | (?<![`'"])(?!(?<=\w[ ])<script>[ ]\w)
        <script(?P<attributes>(?:\s(?:"[^"]{0,400}+"|=>|[^<>]){0,400}+)?)>
        (?P<script>(?:[^<]++|<(?!/script))*+)""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_SCRIPT_TYPE = regex(r"""\b(?:type|lang)=["']?(?:text/|application/)?([\w/+-]+)""")
_SCRIPT_LANGUAGES = {
    **dict.fromkeys(("module", "javascript", "js", "jsx", "babel"), "javascript"),
    **dict.fromkeys(("typescript", "ts", "tsx"), "typescript"),
    **dict.fromkeys(("py", "python"), "python"),
}
_ESCAPE = regex(r"""\\([$`\\"])""")
_HEREDOC_ESCAPE = regex(r"\\([$`\\])")
_EXPANSION = regex(r"[$`\\]")
_SHELL_HOLE = regex(r"\$(?:\w+|\{[^{}\n]{1,80}\}|\([^()\n]{1,80}\))")
_READS_HEREDOC = regex(
    r"(?<![\w.])(?:cat|tee|apply_?patch|python[\d.]*|node|deno|bun|(?:ba|z|s)?sh)(?: |$|(?=<<))"
)
_FILTER = regex(r"\b(?:envsubst|sed|awk|perl|m4)\b")
_COMMAND_REACH = 200
_COMMENT_REACH = 2_000
_OUTSIDE_SCRIPT = regex(r"<script\b[^<>]{0,400}?\bsrc ?=|\{% ?(?:extends|include) ", re.I)
_SETUP = regex(r"<script\b[^<>]{0,200}?\bsetup\b")
# An element's id is a global, and so is what Svelte declares by `$: name =` or as a snippet.
_NAMED = regex(
    r"""(?:\bid=["']?|\{#snippet )([A-Za-z_]\w*+)|^[ \t]*\$: ?([A-Za-z_]\w*+) ?=""", re.MULTILINE
)


class _Payload(NamedTuple):
    start: int
    resume: int
    """Where the search goes on."""
    code: str
    info: str | None
    """As a fence would have it. None if it is no code."""
    is_verbatim: bool = False


def embedded_blocks(text: str) -> Iterator[Block]:
    """Positions are indexes into the lines of `text`."""
    position = counted = line = 0
    while carrier := _CARRIER.search(text, position):
        read = _heredoc if carrier["end"] else _argument if carrier["program"] else _script
        start, position, code, info, is_verbatim = read(carrier)
        line += text.count("\n", counted, start)
        counted = start
        body = dedent(code).rstrip().split("\n")
        first = line if body[0].strip() else line + 1
        if info is not None and code.strip():
            end = line + len(body)
            kept = tuple(body[first - line :])
            yield Block("embedded", first, first, end, kept, info, is_verbatim=is_verbatim)


def has_heredoc(lines: Sequence[str]) -> bool:
    """A script that is mostly its heredoc looks like the language in that."""
    heads = (line[:_COMMAND_REACH].lstrip("$ ") + "\n" for line in lines if "<<" in line)
    commands = (head.rpartition("&& ")[2] for head in heads)
    return any(_READS_HEREDOC.match(each) and _CARRIER.search(each) for each in commands)


def _heredoc(carrier: re.Match[str]) -> _Payload:
    text = carrier.string
    before = text[max(carrier.start() - _COMMAND_REACH, 0) : carrier.start()].rpartition("\n")[2]
    # Elsewhere `<<` is a shift.
    if not _READS_HEREDOC.search(before):
        return _Payload(carrier.start(), carrier.end(), "", None)
    start = text.find("\n", carrier.end()) + 1 or len(text)
    command = f"{before} {text[carrier.end() : start][:_COMMAND_REACH]}"
    stop = _start_of_line(carrier["end"], text, start)
    code = re.sub(r"(?m)^\t+", "", text[start:stop]) if carrier["dash"] else text[start:stop]
    language, name = _destination(command)
    is_literal = bool(carrier["quote"]) or not _EXPANSION.search(code)
    code = code if is_literal else _expanded(_HEREDOC_ESCAPE.sub(r"\1", code), language)
    if name and re.search(r"(?<!\d)>>|\btee -a\b", command):
        return _Payload(start, stop, code, as_range(name))
    is_verbatim = is_literal and bool(language) and not _FILTER.search(command)
    return _Payload(start, stop, code, f"{language}:{name}" if name else language, is_verbatim)


def _start_of_line(wanted: str, text: str, start: int) -> int:
    """The text's end, if no line from `start` on is the wanted one."""
    while start < len(text):
        following = text.find("\n", start) + 1 or len(text)
        if text[start:following].strip() == wanted:
            break
        start = following
    return start


def _destination(command: str) -> tuple[str, str]:
    """The language of a heredoc that is given to the command, and the file that it becomes."""
    if re.search(r"\bapply_?patch\b", command):
        return "diff", ""
    names = [path for path, _, _ in paths_in(command)]
    if not names:
        return language_of_shebang(f"#!{command}") or "", ""
    if re.search(r"\b(?:cat|tee)\b", command):
        return language_of_path(names[0]) or "", names[0]
    # A program that is given a file reads the heredoc as data.
    return "", ""


def _argument(carrier: re.Match[str]) -> _Payload:
    language = "javascript" if carrier["program"].lower() == "node" else "python"
    # A shell joins whatever touches the closing quote to the argument.
    is_whole = carrier.string[carrier.end() : carrier.end() + 1] in " \n;)|&"
    if carrier["literal"] is not None:
        code = carrier["literal"].replace("'\\''", "'").replace("'\"'\"'", "'")
        return _Payload(carrier.start("literal"), carrier.end(), code, language, is_whole)
    is_verbatim = is_whole and not _EXPANSION.search(carrier["expanded"])
    code = _expanded(_ESCAPE.sub(r"\1", carrier["expanded"]), language)
    return _Payload(carrier.start("expanded"), carrier.end(), code, language, is_verbatim)


def _script(carrier: re.Match[str]) -> _Payload:
    kind = _SCRIPT_TYPE.search(carrier["attributes"])
    language = _SCRIPT_LANGUAGES.get(kind[1].lower()) if kind else "javascript"
    code = carrier["script"]
    if _is_commented_out(carrier):
        return _Payload(carrier.start("script"), carrier.end(), code, None)
    code = rendered(code, language) if language else code
    return _Payload(carrier.start("script"), carrier.end(), code, language)


def _is_commented_out(script: re.Match[str]) -> bool:
    before = script.string[max(script.start() - _COMMENT_REACH, 0) : script.start()]
    after = script.string[script.end() : script.end() + _COMMENT_REACH]
    return before.rfind("<!--") > before.rfind("-->") and "-->" in after.partition("<!--")[0]


def _expanded(code: str, language: str) -> str:
    """A variable becomes a name only where it must: within a string it does no harm."""
    return _SHELL_HOLE.sub(SCAFFOLD, code) if "$" in code and not parses(code, language) else code


def host_of(page: Snippet) -> Host | None:
    if page.language not in PAGES or page.language is None:
        return None
    return Host(
        page.language,
        page.line,
        is_file=not page.is_block,
        is_open=bool(_OUTSIDE_SCRIPT.search(page.text)),
        has_setup=bool(_SETUP.search(page.text)),
        names=tuple(sorted({found[1] or found[2] for found in _NAMED.finditer(page.text)})),
    )


def hosted(script: Snippet, page: Snippet, host: Host) -> Snippet:
    """It goes by its page's name, so that its imports resolve and a later layer finds it again."""
    name = page.name if page.is_block else page.path
    return replace(script, host=host, name=name)
