"""Tool calls written as tags. They are not XML: the code between the tags is seldom escaped."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.agents.json_calls import arguments_in_json
from aigi_scorer.inputs.agents.tools import Argument, Written, role_of, written_by
from aigi_scorer.inputs.repair.lines import numbered

# Each tag, and whether its body is the code. Otherwise its body is a tag for each argument.
_TAGS = {
    # Roo Code, Cline and their forks.
    **dict.fromkeys(("write_to_file", "append_to_file", "insert_content", "edit_file"), False),
    **dict.fromkeys(("apply_diff", "replace_in_file", "search_and_replace"), False),
    **dict.fromkeys(("write_file", "create_file", "apply_patch", "execute_command"), False),
    # `<invoke name="Write">` and `<function=Write>`, for any tool.
    **dict.fromkeys(("invoke", "function"), False),
    # bolt and Lovable.
    "boltAction": True,
    "lov-write": True,
    "lov-line-replace": False,
}
_ATTRIBUTES = r"""(?:=[\w.-]{1,80})?(?:\s++[\w-]++=(?:"[^"\n]*+"|'[^'\n]*+')){0,12}+\s*+"""
# One in quotes is only talked about.
OPENER = regex(rf"""(?<![`'"])<(?P<tag>(?:\w+:)?(?:{"|".join(_TAGS)})){_ATTRIBUTES}>""")
_ATTRIBUTE = regex(r"""([\w-]++)=(?:"([^"]*+)"|'([^']*+)'|([\w.-]++))""")
_CHILD = regex(rf"\s*+<(?P<tag>[\w:-]{{1,40}}+){_ATTRIBUTES}>")
# These only group arguments, as in a call that edits several files.
_GROUP = regex(
    r"\s*+(?:<(?:args|file)>(?=\s*+<\w)|<diff>(?=\s*+<(?:content|start_line)>)"
    r"|</(?:args|file|diff)>)"
)
_AFTER_ARGUMENT = r"\s*+(?:\Z|</(?:args|file|diff)>|<[\w:-]++[^<>\n]{0,80}+>)"
_CDATA = regex(r"(\s*+)<!\[CDATA\[(.*?)(?:\]\]>\s*+)?", re.DOTALL)
_ESCAPED = regex(r"&[lg]t;|&amp;&amp;")

# How many tags of its own kind to look past. The bound keeps the scan linear.
_MOST_EDGES = 24

LineAt = Callable[[int], int]


def read_call(opener: re.Match[str], line_at: LineAt) -> tuple[list[Written], int]:
    """What the call writes, and the offset at which it ends."""
    text, tag, start = opener.string, opener["tag"], opener.end()
    boundary, nested = _boundary(tag.rpartition(":")[2], text, start)
    stop = boundary.start() if boundary else len(text)
    attributes = _attributes(opener[0])
    line = line_at(opener.start())
    arguments = [Argument(name, numbered([value], line)) for name, value in attributes.items()]
    tool = attributes.get("function") or attributes.get("name") or tag
    if _TAGS[tag.rpartition(":")[2]]:
        is_command = attributes.get("type") in ("shell", "start")
        tool, name = ("shell", "command") if is_command else (tool, "content")
        arguments.append(_argument(name, text[start:stop], line_at(start), is_cut=not boundary))
        end = stop
    else:
        children = list(_children(text, range(start, stop), nested, line_at))
        arguments += [argument for argument, _ in children]
        end = children[-1][1] if children else start
    if boundary and boundary[1] and not _GROUP.sub("", text[end:stop]).strip():
        end = boundary.end()
    return list(written_by(tool, arguments)), end


def _boundary(tag: str, text: str, start: int) -> tuple[re.Match[str] | None, range]:
    """Its closing tag, and the span of any calls that its code quotes. Or else the next call."""
    name = rf"(?:\w+:)?{tag}"
    edges = re.compile(rf"(</{name}>)|<{name}{_ATTRIBUTES}>").finditer(text, start)
    passed: list[re.Match[str]] = []
    depth = 1
    for edge in islice(edges, _MOST_EDGES):
        depth += -1 if edge[1] else 1
        if not depth:
            return edge, range(passed[0].start(), passed[-1].end()) if passed else range(0)
        passed.append(edge)
    return next(
        (edge for edge in passed if edge[1] or OPENER.match(text, edge.start())), None
    ), range(0)


def _attributes(tag: str) -> dict[str, str]:
    return {found[1]: found[found.lastindex or 0] for found in _ATTRIBUTE.finditer(tag)}


def _children(
    text: str, body: range, nested: range, line_at: LineAt
) -> Iterator[tuple[Argument, int]]:
    """Each with its end. They stop at the first text that is no argument, which stays in sight."""
    start, stop = body.start, body.stop
    while child := _GROUP.match(text, start, stop) or _CHILD.match(text, start, stop):
        start = child.end()
        if child.re.pattern == _GROUP.pattern:
            continue
        attributes = _attributes(child[0])
        name = attributes.get("name") or attributes.get("parameter") or child["tag"]
        closer = _closer(child["tag"], text, start, stop)
        if closer and closer.start() in nested:
            closer = _closer(child["tag"], text, nested.stop, stop)
        if closer is None and role_of(name) in (None, "old", "path"):
            return
        value, line = text[start : closer.start() if closer else stop], line_at(start)
        start = closer.end() if closer else stop
        if name in ("edits", "operations"):
            yield from ((each, start) for each in arguments_in_json(value, line))
        elif role_of(name) or "```" not in value:
            yield _argument(name, value, line, is_cut=not closer and stop == len(text)), start
        else:
            return


def _closer(tag: str, text: str, start: int, stop: int) -> re.Match[str] | None:
    """The code may hold the same tag, so the closing one is that which no more code follows."""
    before_next = re.compile(rf"</{tag}>(?={_AFTER_ARGUMENT})").search(text, start, stop)
    return before_next or re.compile(rf"</{tag}>").search(text, start, stop)


def _argument(name: str, value: str, line: int, is_cut: bool) -> Argument:
    if data := _CDATA.fullmatch(value):
        value = data[1] + data[2]
    elif _ESCAPED.search(value) and not re.search("[<>]", value):
        value = value if '"' in value else value.replace("&quot;", '"')
        value = value.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return Argument(name, numbered(value.split("\n"), line), is_cut)
