"""Lower `[ ]`, `[[ ]]` and `test` from their words, which the grammar groups wrongly."""

import re
from collections.abc import Iterator
from typing import Literal as OneOf

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell.script import Script, call
from aigi_analyzers.languages.shell.words import is_pattern, split_word
from aigi_analyzers.languages.treesitter.dispatch import placed, text_of

_COMPARISONS = {
    "=": "==",
    "==": "==",
    "-eq": "==",
    "!=": "!=",
    "-ne": "!=",
    "-lt": "<",
    "<": "<",
    "-le": "<=",
    "-gt": ">",
    ">": ">",
    "-ge": ">=",
}
_JOINTS: dict[OneOf["or", "and"], tuple[str, ...]] = {"or": ("||", "-o"), "and": ("&&", "-a")}
_CLASSES = {
    "space": r"\s",
    "alnum": "A-Za-z0-9",
    "alpha": "A-Za-z",
    "digit": "0-9",
    "lower": "a-z",
    "upper": "A-Z",
}


def test_command(script: Script, raw: Raw) -> m.Node:
    words = [word for each in raw.children[1:-1] for word in _words(each)]
    return condition(script, words, splits=raw.children[0].type == "[")


def condition(script: Script, words: list[Raw], *, splits: bool) -> m.Node:
    return _Condition(script, splits).either(words)


def _words(raw: Raw) -> Iterator[Raw]:
    pending = [raw]
    while pending:
        node = pending.pop()
        if node.type.endswith("_expression") and node.type != "brace_expression":
            pending += reversed(node.children)
        elif node.type != "comment":
            yield node


def _mark(word: Raw) -> str:
    return text_of(word).lstrip("\\") if word.end_byte - word.start_byte < 4 else ""


def _cut(words: list[Raw], joints: tuple[str, ...]) -> list[list[Raw]]:
    parts: list[list[Raw]] = [[]]
    depth = 0
    for word in words:
        depth += (_mark(word) == "(") - (_mark(word) == ")")
        if not depth and parts[-1] and _mark(word) in joints:
            parts.append([])
        else:
            parts[-1].append(word)
    return parts


class _Condition:
    def __init__(self, script: Script, splits: bool) -> None:
        self._script, self._splits = script, splits

    def either(self, words: list[Raw]) -> m.Node:
        for operator, joints in _JOINTS.items():
            if len(parts := _cut(words, joints)) > 1:
                return m.Logical(operator, [self.either(each) for each in parts])
        if len(words) > 1 and _mark(words[0]) == "!":
            return m.Operator("not", [self.either(words[1:])])
        if len(words) > 2 and (_mark(words[0]), _mark(words[-1])) == ("(", ")"):
            return self.either(words[1:-1])
        return placed(self._simple(words), words[0]) if words else call("test")

    def _simple(self, words: list[Raw]) -> m.Node:
        match words:
            case [left, operator, right] if _mark(operator) == "=~":
                return call("=~", self._regex(right), self._word(left))
            case [left, operator, right] if self._compares(operator, right):
                operands = [self._operand(each, _mark(operator)) for each in (left, right)]
                return m.Compare((_COMPARISONS[_mark(operator)],), operands)
        return call("test", *map(self._word, words))

    def _compares(self, operator: Raw, right: Raw) -> bool:
        if self._splits:
            # Between single brackets, a bare `>` writes a file.
            return _mark(operator) in _COMPARISONS and text_of(operator) not in "<>"
        return _mark(operator) in _COMPARISONS and not is_pattern(right)

    def _operand(self, word: Raw, operator: str) -> m.Node:
        """`[[ n -gt 0 ]]` reads a variable."""
        is_number = operator.startswith("-") and not self._splits
        if is_number and word.type == "word" and text_of(word).isidentifier():
            return m.Name(f"${text_of(word)}")
        return self._word(word)

    def _word(self, word: Raw) -> m.Node:
        is_split = self._splits or not word.is_named
        return split_word(self._script, word) if is_split else self._script.node(word)

    def _regex(self, word: Raw) -> m.Node:
        if word.type != "regex":
            return self._word(word)
        return m.Literal(re.sub(r"\[:(\w+):\]", lambda c: _CLASSES.get(c[1], r"\S"), text_of(word)))
