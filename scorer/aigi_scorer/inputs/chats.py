"""The model's answer in a row of a chat data set."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_scorer.errors import ScorerError

REPLY = "answer.md"
"""What a model's reply is called where it comes with no name."""
_MODEL, _USER = ("assistant", "model"), ("user", "human")
_FENCE = regex(r"```|~~~")
_INDENTED = regex(r"[\r\n]*(?: {2}|\t)")


def files_in(row: Mapping[str, Any], key: str) -> dict[str, str]:
    """`key` is `completion` or `messages`."""
    if isinstance(given := row[key], str) and key == "completion":
        return _completed(row.get("prompt"), given)
    return {REPLY: _last_turn(given, key)}


def _last_turn(given: object, key: str) -> str:
    """All that the model said since the user last spoke. Its earlier turns are drafts."""
    if not isinstance(given, list | tuple) or not all(map(_is_message, given)):
        wanted = "a string, or " * (key == "completion")
        raise ScorerError(f"{key} must be {wanted}a list of objects with role and content")
    turn: list[Mapping[str, Any]] = []
    for message in reversed(given):
        if message["role"] in _MODEL:
            turn.append(message)
        elif turn and message["role"] in _USER and not _is_tool_result(message):
            break
    if not turn:
        raise ScorerError(f"{key} holds no message from the assistant")
    return "\n\n".join(text for message in reversed(turn) for text in _texts(message, key))


def _completed(prompt: object, text: str) -> dict[str, str]:
    """A base model writes no markdown: it goes on from where the code of its prompt stops."""
    if _FENCE.search(text) or not _INDENTED.match(text):
        return {REPLY: text}
    start = prompt.rstrip() if isinstance(prompt, str) and not _FENCE.search(prompt) else ""
    joined = start + "\n" + text.lstrip("\r\n")
    if parses(f"{start}\n    pass\n", "python"):
        return {"answer.py": joined}
    if start.endswith("{"):
        return {REPLY: f"```\n{joined}\n```\n"}
    # A line or two is too little for its language to be told by sight.
    tag = "python" if parses(f"def body():\n{text}\n", "python") and ";" not in text else ""
    return {REPLY: f"```{tag}\n{text}\n```\n"}


def _is_message(given: object) -> bool:
    return isinstance(given, Mapping) and isinstance(given.get("role"), str)


def _is_tool_result(message: Mapping[str, Any]) -> bool:
    """Anthropic's API sends these in the user's name."""
    parts = message.get("content")
    return isinstance(parts, list) and any(
        isinstance(each, Mapping) and each.get("type") == "tool_result" for each in parts
    )


def _texts(message: Mapping[str, Any], key: str) -> Iterator[str]:
    content, calls = message.get("content"), message.get("tool_calls") or []
    parts = [content] if isinstance(content, str) else [] if content is None else content
    if not isinstance(parts, list) or not isinstance(calls, list):
        raise ScorerError(f"{key}: content must be a string or a list, and tool_calls a list")
    for part in (*parts, *calls):
        match part:
            case {"type": "thinking" | "reasoning"}:
                pass
            case str(text) | {"text": str(text)}:
                yield text
            case (
                {"function": {"name": str(name), "arguments": arguments}}
                | {"name": str(name), "arguments": arguments}
                | {"name": str(name), "input": arguments}
            ):
                yield _as_block(name, arguments, key)


def _as_block(name: str, arguments: object, key: str) -> str:
    """As a transcript shows a tool call, which is how the reader of answers knows one."""
    try:
        return f"```json\n{json.dumps({'name': name, 'arguments': arguments})}\n```"
    except (TypeError, ValueError, RecursionError):
        raise ScorerError(f"{key}: the arguments of {name} are not JSON") from None
