"""Find code that stands in the prose with no fence around it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from textwrap import dedent

from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import is_code
from aigi_scorer.inputs.language_detection import content
from aigi_scorer.inputs.markdown.block import Block
from aigi_scorer.inputs.markdown.prose import HEAD, REASONING_TAGS, indent_of, is_prose, is_ruler
from aigi_scorer.inputs.repair.edits import REPLACE, SEARCH

_SYNTAX = regex(
    r"^(?:if|for|while|with) .*:(?:$|\s+#)|"
    r"[=({;<]|^(?:import|from|package|use|class|try|SELECT)\b|^#[!a-z]|^@\w|^\"\"\""
)
_CONTINUES = regex(
    r"[)\]}]|[a-z]+:$|(?:else|finally|return|pass|break|continue|end|fi|done)\b|/[/*]|#"
)
_COMMENT = regex(r"#(?![a-z!])|//")
_QUOTED = regex(r"""\"\"\"|'''|/\*|(?:^|\s)(?:#|//).*|"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|`""")
_ENDS = {'"""': '"""', "'''": "'''", "/*": "*/", "`": "`"}
_WIDE_SPACES = str.maketrans(dict.fromkeys("\u00a0\u2002\u2003\u2009\u3000", " "))
_METHOD_CALL = regex(r"\w\.\w+\(|^\w+\(.*\);?$")
_DIFF_START = regex(r"diff --git |--- \S.*\n\+\+\+ \S|@@ -\d")
_DIFF_LINE = regex(r"[-+ \\]|@@|diff --git |index \w+\.\.|(?:new|deleted) file mode ")
_QUOTE_MARKS = regex(r"^(?:>(?: |$))++")
_UNDERLINE = regex(r"[ |]*+[~^]++")
_ANSWER_TAG = regex(rf"^(?:<answer>|</(?:{REASONING_TAGS})>)++|</answer>$")
_ONE_LINE_FENCE = regex(r"[^`]*+```(?:(python|py|javascript|js|typescript|ts) )?([^`]++)```\W?")
# A string that runs on for longer than this was a stray quote.
_LONGEST_STRING = 300


def find_unfenced(lines: Sequence[str], start: int, end: int) -> Iterator[Block]:
    """The runs of code among `lines[start:end]`."""
    texts = [_plain(line) for line in lines[start:end]]
    # A compiler quotes a line under its number, and underlines the fault.
    for index, (text, below) in enumerate(pairwise(texts)):
        if text.lstrip()[:1].isdigit() and _UNDERLINE.fullmatch(below):
            texts[index] = ""
    position = floor = 0
    while position < len(texts):
        is_edit = True
        if block := _one_line_fence(texts[position], start + position):
            yield block
            position = floor = position + 1
            continue
        if SEARCH.match(texts[position]):
            first, stop = position, _end_of_edit(texts, position)
        elif _DIFF_START.match("\n".join(text[:HEAD] for text in texts[position : position + 2])):
            first, stop = position, _end_of_diff(texts, position)
        elif _may_start(texts[position]):
            is_edit = False
            first, stop = _with_comments(texts, position, floor), _end_of_code(texts, position)
        else:
            position += 1
            continue
        if is_edit or _is_code(texts, first, stop):
            body = tuple(texts[first:stop])
            runs_out = not any(map(str.strip, lines[start + stop : start + stop + 3]))
            runs_out = runs_out and start + stop + 3 >= len(lines)
            yield Block(
                "unfenced", start + first, start + first, start + stop, body, "", "", runs_out
            )
        position = floor = stop


def _plain(line: str) -> str:
    """Outside a fence, wide spaces and trailing spaces are there to make the layout show."""
    line = _QUOTE_MARKS.sub("", line)
    if not line.strip():
        return ""
    indent = indent_of(line)
    return line[:indent].translate(_WIDE_SPACES) + _ANSWER_TAG.sub("", line[indent:].rstrip())


def _one_line_fence(line: str, index: int) -> Block | None:
    """To CommonMark this is a span of code within a paragraph."""
    found = _ONE_LINE_FENCE.fullmatch(line)
    if found is None or not content.is_statement(found[2]):
        return None
    return Block("unfenced", index, index, index + 1, (found[2].strip(),), found[1] or "")


def _may_start(line: str) -> bool:
    text = line.strip()[:HEAD]
    return bool(_SYNTAX.search(text)) and not text.startswith(("# ", "//")) and not is_prose(text)


def _with_comments(texts: list[str], first: int, floor: int) -> int:
    while first > floor and texts[first - 1].lstrip().startswith(("# ", "//")):
        first -= 1
    return first


def _end_of_edit(texts: list[str], first: int) -> int:
    closing = (n + 1 for n in range(first, len(texts)) if REPLACE.match(texts[n]))
    return next(closing, len(texts))


def _end_of_diff(texts: list[str], first: int) -> int:
    last = first
    for index in range(first, len(texts)):
        if _DIFF_LINE.match(texts[index]):
            last = index
        elif texts[index]:
            break
    return last + 1


def _end_of_code(texts: list[str], first: int) -> int:
    margin, last, awaited, since = indent_of(texts[first]), first, "", first
    for index in range(first, len(texts)):
        line = texts[index]
        text = line.strip()
        if awaited and index - since < _LONGEST_STRING:
            last = index
        elif not text:
            continue
        elif _interrupts(text):
            break
        elif _COMMENT.match(text):
            # A comment at the margin may be the heading of the prose that follows.
            attached = last == index - 1 or indent_of(line) > margin
            last = index if attached and not text.startswith("##") else last
            continue
        elif index > first and indent_of(line) <= margin and not _goes_on(text, last == index - 1):
            break
        else:
            last, awaited, since = index, "", index
        awaited = _awaited_after(line, awaited)
    return last + 1


def _interrupts(text: str) -> bool:
    return (is_ruler(text) and not text.startswith("#")) or bool(SEARCH.match(text))


def _goes_on(text: str, adjoins: bool) -> bool:
    if _CONTINUES.match(text) or text.startswith(('"', "'", "<!")):
        return True
    return not is_prose(text) and (adjoins or bool(_SYNTAX.search(text[:HEAD])))


def _awaited_after(line: str, awaited: str) -> str:
    """What must come to end the string or comment that is open after this line."""
    line, position = line[: 4 * HEAD], 0
    while True:
        if awaited:
            position = line.find(awaited, position)
            if position < 0:
                return awaited
            position += len(awaited)
        found = _QUOTED.search(line, position)
        if found is None:
            return ""
        position, awaited = found.end(), _ENDS.get(found[0], "")


def _is_code(texts: list[str], first: int, stop: int) -> bool:
    """Prose quotes a line of code often enough, so one line counts only if it stands apart."""
    body = texts[first:stop]
    if len(content.sample(body)) < 2:
        neighbours = texts[max(first - 1, 0) : first] + texts[stop : stop + 1]
        if any(line.strip() and not is_ruler(line) for line in neighbours):
            return False
    if is_code(content.likeliest(content.weigh(body))) or body[0].startswith("#!/"):
        return True
    # A formula in the prose may parse too, but it has one line and no method call.
    is_formula = len(body) == 1 and not _METHOD_CALL.search(body[0][:HEAD])
    if is_formula or not content.acts(body, calls_only=True):
        return False
    code = dedent("\n".join(body))
    return parses(code, "python") or (code.endswith(";") and parses(code, "javascript"))
