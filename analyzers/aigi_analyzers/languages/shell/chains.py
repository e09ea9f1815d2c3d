"""Lower pipelines, `&&` and `||`, redirections and here-documents."""

import re
from collections.abc import Iterator

from msgspec import Struct, field
from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.shell.commands import command
from aigi_analyzers.languages.shell.script import (
    Script,
    as_one,
    call,
    divert,
    fed,
    keyword,
    output_of,
    substituted,
)
from aigi_analyzers.languages.shell.words import interpolated, joined, literal, split_word, variable
from aigi_analyzers.languages.treesitter.dispatch import group, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import combined

# The grammar overlooks some of these in a here-document.
_IN_HEREDOC = re.compile(r"\\([$`\\])|\$(?:([\d@]|[A-Za-z_]\w*)|\{(\w+)\})")
CHAINS = ("list", "pipeline", "redirected_statement", "negated_command", "command")
_JOINTS = ("&&", "||", "|", "|&")
_EXPRESSIONS = (m.Call, m.Literal, m.Logical, m.Operator, m.Compare, m.Placeholder)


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


class _Stage(Struct):
    joint: str = ""
    """What ties it to the stage before."""
    is_negated: bool = False
    raw: Raw | None = None
    redirects: list[Raw] = field(default_factory=list)


def chain(script: Script, raw: Raw) -> m.Node:
    pipelines: list[list[_Stage]] = []
    for stage in _stages(raw):
        if stage.joint in ("|", "|&"):
            pipelines[-1].append(stage)
        else:
            pipelines.append([stage])
    whole = _pipeline(script, pipelines[0], raw)
    if len(pipelines) > 1 and isinstance(whole, m.Placeholder):
        whole = placed(call(":"), raw)
    for stages in pipelines[1:]:
        left, right, joint = as_test(whole), _pipeline(script, stages, raw), stages[0].joint
        if stages is pipelines[-1] and (_is_test(left) or not isinstance(right, _EXPRESSIONS)):
            test = left if joint == "&&" else m.Operator("not", [left])
            return m.If([m.Branch(test, as_block(right))])
        whole = placed(combined(joint, left, as_test(right)), raw)
    return whole


def as_test(node: m.Node) -> m.Node:
    """A command whose status is asked for. `a && b` was lowered as if it stood alone."""
    match node:
        case m.Placeholder():
            return at(m.Literal(True), node.line)
        case m.If([m.Branch(test, body) as branch], None) if not branch.line:
            right = as_test(as_one(body))
            if isinstance(test, m.Operator) and not test.line:
                return at(combined("||", test.operands[0], right), node.line, node.end_line)
            return at(combined("&&", test, right), node.line, node.end_line)
    return as_one(as_block(node))


def as_block(node: m.Node) -> list[m.Node]:
    return node.parts if isinstance(node, m.Opaque) and node.kind == "group" else [node]


def _is_test(node: m.Node) -> bool:
    match node:
        case m.Logical(_, operands) | m.Operator("not", operands):
            return all(map(_is_test, operands))
        case m.Call(m.Name("test" | "=~")) | m.Compare():
            return True
    return False


def _stages(whole: Raw) -> list[_Stage]:
    stages, pending = [_Stage()], [whole]
    while pending:
        raw = pending.pop()
        if raw.type in _JOINTS:
            stages.append(_Stage(raw.type))
        elif raw.type == "!":
            stages[-1].is_negated = True
        elif raw.type.endswith("_redirect"):
            stages[-1].redirects.append(raw)
            pending += reversed(_after_heredoc(raw))
        elif raw.type in CHAINS[:-1]:
            pending += reversed(raw.children)
        elif raw.is_named and raw.type != "comment":
            stages += [_Stage("&&")] if stages[-1].raw else []
            stages[-1].raw = raw
            pending += reversed(_own_redirects(raw))
    return stages


def _own_redirects(raw: Raw) -> list[Raw]:
    return [each for each in raw.children if each.type.endswith("_redirect")]


def _after_heredoc(raw: Raw) -> list[Raw]:
    if raw.type != "heredoc_redirect":
        return []
    right = raw.child_by_field_name("right")
    return [
        each
        for each in raw.children
        if each.type in (*_JOINTS, "pipeline", "file_redirect") or each == right
    ]


def _pipeline(script: Script, stages: list[_Stage], whole: Raw) -> m.Node:
    node = _stage(script, stages[0], None, whole)
    for stage in stages[1:]:
        node = _stage(script, stage, output_of(script, as_block(node)), whole)
    if len(stages) > 1 and not isinstance(node, m.Call):
        # Each part of a pipeline runs in a shell of its own.
        node = placed(m.Scoped([m.Opaque("pipeline")], as_block(node)), whole)
    return placed(m.Operator("not", [as_test(node)]), whole) if stages[0].is_negated else node


def _stage(script: Script, stage: _Stage, source: m.Node | None, whole: Raw) -> m.Node:
    outputs: list[m.Entry] = []
    extra: list[Raw] = []
    for redirect in stage.redirects:
        # Words after a redirection's target are the command's.
        extra += redirect.children_by_field_name("destination")[1:]
        extra += redirect.children_by_field_name("argument")
        stream, value = redirection(script, redirect)
        if stream == "stdin" and source is None:
            source = value
        else:
            outputs.append(placed(keyword(stream, value), redirect))
    raw = stage.raw
    if raw and raw.type == "command":
        node = command(script, raw, extra, source)
    else:
        node = script.node(raw) if raw else placed(call(":"), whole)
        node = fed(node, source) if source else node
    return placed(_with_outputs(script, placed(node, raw or whole), outputs), raw or whole)


def _with_outputs(script: Script, node: m.Node, outputs: list[m.Entry]) -> m.Node:
    if any(getattr(each.key, "value", "") in ("stdout", "append") for each in outputs):
        divert(script, node)
    if isinstance(node, m.Placeholder) and outputs:
        node = call(":")
    holder = node.value if isinstance(node, m.Assign) else node
    if isinstance(holder, m.Call):
        holder.keywords += outputs
        return node
    targets = [each.value for each in outputs if not isinstance(each.value, m.Literal)]
    return group([m.Opaque("redirect", targets), *as_block(node)]) if targets else node
