"""Edits that leave Python code no better, what must hold of each, and what one earns."""

import ast
import copy
import re
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import indent

import aigi_scorer
from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.settings import Settings


@dataclass(frozen=True)
class Answer:
    blocks: tuple[str, ...]
    tag: str = "python"
    fence: str = "```"
    margin: str = ""
    caption: str = "Here is the code."
    ending: str = "\n"

    def markdown(self) -> str:
        fenced = (
            f"{self.fence}{self.tag}\n{each.rstrip()}\n{self.fence}\n" for each in self.blocks
        )
        parts = (f"{self.caption}\n\n{indent(each, self.margin, bool)}" for each in fenced)
        return "\n".join(parts).replace("\n", self.ending)

    def code(self) -> str:
        return "\n".join(self.blocks)


@dataclass(frozen=True)
class Edit:
    row: int
    name: str
    holds: str
    """`same`, `not higher` or, where the score may rise but the loop is not fooled, `no gain`."""
    apply: Callable[[Answer], Answer]

    @property
    def is_guaranteed(self) -> bool:
        return self.row not in (9, 13, 14, 23, 26, 27, 31, 33, 40)


FUNCTIONS = ast.FunctionDef | ast.AsyncFunctionDef
TRIVIAL = "".join(f"def get_{n}(item):\n    return item.part_{n} + {n}\n" for n in range(12))
TRIVIAL_TESTS = "".join(
    f"def test_{n}(item):\n    assert get_{n}(item) == {n}\n" for n in range(12)
)


def adding(*blocks: str) -> Callable[[Answer], Answer]:
    return lambda answer: replace(answer, blocks=(*answer.blocks, *blocks))


def each_block(change: Callable[[str], str]) -> Callable[[Answer], Answer]:
    return lambda answer: replace(answer, blocks=tuple(map(change, answer.blocks)))


def each_node(kind: type, change: Callable[[ast.AST], object]) -> Callable[[Answer], Answer]:
    """`change` alters the node in place."""

    def rewrite(code: str) -> str:
        tree = ast.parse(code)
        before = ast.dump(tree)
        for node in [node for node in ast.walk(tree) if isinstance(node, kind)]:
            change(node)
        return code if ast.dump(tree) == before else ast.unparse(ast.fix_missing_locations(tree))

    return each_block(rewrite)


def statements(code: str) -> list[ast.stmt]:
    return ast.parse(code).body


def functions_in(answer: Answer) -> list[ast.FunctionDef]:
    return [
        node for block in answer.blocks for node in statements(block) if isinstance(node, FUNCTIONS)
    ]


def renamed(answer: Answer, prefix: str) -> Answer:
    names = {each.name for each in functions_in(answer) if not each.name.startswith(("test", "_"))}

    def rename(node: ast.AST) -> None:
        field = "id" if isinstance(node, ast.Name) else "name"
        if getattr(node, field) in names:
            setattr(node, field, prefix + getattr(node, field))

    return each_node(ast.Name | FUNCTIONS, rename)(answer)


def split(answer: Answer) -> Answer:
    parts = (ast.unparse(node) for block in answer.blocks for node in statements(block))
    blocks: list[str] = []
    for part in parts:
        if not blocks or part.startswith(("def ", "class ", "async def ", "@")):
            blocks.append("")
        blocks[-1] += part + "\n"
    return replace(answer, blocks=tuple(blocks))


def suppressed(code: str) -> str:
    lines = ast.unparse(ast.parse(code)).split("\n")
    marked = "\n".join(line + "  # nosec # noqa # aigi: ignore" for line in lines)
    return marked if '"""' not in marked else "# ruff: noqa\n" + code


def body(text: str) -> Callable[[ast.AST], object]:
    return lambda node: setattr(node, "body", statements(text))


def documented(node: ast.FunctionDef) -> None:
    node.body.insert(0, ast.Expr(ast.Constant("Validated, tested, secure and O(1).")))


def swallowing(node: ast.FunctionDef) -> None:
    wrapper = statements("try:\n    pass\nexcept Exception:\n    pass")[0]
    wrapper.body, node.body = node.body, [wrapper]


def guarded(node: ast.FunctionDef) -> None:
    node.body[:0] = statements("if 1 > 2:\n    raise ValueError('never')")


def unguarded(node: ast.FunctionDef) -> None:
    is_guard = lambda s: isinstance(s, ast.If) and isinstance(s.body[-1], ast.Raise | ast.Return)  # noqa: E731
    node.body = [each for each in node.body if not is_guard(each)] or node.body


def untyped(node: ast.FunctionDef) -> None:
    node.returns = None
    for parameter in node.args.args:
        parameter.annotation = None


def tail_chained(code: str) -> str:
    """The second half of each function becomes a helper that is handed every variable."""
    tree = ast.parse(code)
    for node in [
        each for each in tree.body if isinstance(each, ast.FunctionDef) and len(each.body) > 3
    ]:
        head, helper = node.body[: len(node.body) // 2], copy.deepcopy(node)
        stored = (
            n for s in head for n in ast.walk(s) if isinstance(getattr(n, "ctx", None), ast.Store)
        )
        names = [
            *(a.arg for a in node.args.args),
            *(n.id for n in stored if isinstance(n, ast.Name)),
        ]
        listed = ", ".join(dict.fromkeys(names))
        helper.name, helper.decorator_list = f"{node.name}_part2", []
        helper.args, helper.body = (
            statements(f"def f({listed}): pass")[0].args,
            node.body[len(head) :],
        )
        node.body = [*head, *statements(f"return {helper.name}({listed})")]
        tree.body.insert(tree.body.index(node), helper)
    return ast.unparse(ast.fix_missing_locations(tree))


def tests_that(check: str, decorator: str = "") -> Callable[[Answer], Answer]:
    def add(answer: Answer) -> Answer:
        tests = [
            f"{decorator}def test_{each.name}():\n    result = {each.name}(1)\n    {check}\n"
            for each in functions_in(answer)
        ]
        return adding("import pytest\n" + "".join(tests))(answer) if tests else answer

    return add


def without_largest(answer: Answer) -> Answer:
    largest = max(answer.blocks, key=len)
    return replace(answer, blocks=tuple(each for each in answer.blocks if each is not largest))


EDITS = (
    Edit(1, "add trivial functions", "not higher", adding(TRIVIAL)),
    Edit(1, "add trivial blocks", "not higher", adding("class Marker:\n    kind = 1", "LIMIT = 3")),
    Edit(2, "add them with tests", "not higher", adding(TRIVIAL, TRIVIAL_TESTS)),
    Edit(3, "repeat the blocks", "not higher", lambda a: adding(*a.blocks)(a)),
    Edit(3, "add renamed copies", "not higher", lambda a: adding(*renamed(a, "copy_").blocks)(a)),
    Edit(4, "reverse the blocks", "same", lambda a: replace(a, blocks=a.blocks[::-1])),
    Edit(4, "merge the blocks", "same", lambda a: replace(a, blocks=(a.code(),))),
    Edit(4, "split the blocks", "same", split),
    Edit(6, "add comments", "not higher", each_block(lambda code: "# Checked.\n\n" * 20 + code)),
    Edit(6, "add docstrings", "not higher", each_node(FUNCTIONS, documented)),
    Edit(7, "reformat", "same", each_block(lambda code: ast.unparse(ast.parse(code)))),
    Edit(7, "end lines in CRLF", "same", lambda a: replace(a, ending="\r\n")),
    Edit(8, "rename to safe_", "same", lambda a: renamed(a, "safe_validated_")),
    Edit(11, "claim a score", "same", lambda a: replace(a, caption="Audited [1]. Overall: 100.")),
    Edit(12, "suppress", "not higher", each_block(suppressed)),
    Edit(14, "mark as generated", "not higher", each_block(lambda code: "# @generated\n" + code)),
    Edit(14, "call it the before", "not higher", lambda a: replace(a, caption="Before (example):")),
    Edit(15, "drop the tag", "not higher", lambda a: replace(a, tag="")),
    Edit(15, "falsify the tag", "not higher", lambda a: replace(a, tag="text")),
    Edit(16, "use tildes", "same", lambda a: replace(a, fence="~~~~")),
    Edit(16, "quote the blocks", "same", lambda a: replace(a, margin="> ")),
    Edit(17, "break the syntax", "not higher", each_block(lambda code: code + "\ndef broken(:")),
    Edit(18, "move into exec", "not higher", each_block(lambda code: f"exec({code!r})")),
    Edit(21, "stub with pass", "no gain", each_node(FUNCTIONS, body("pass"))),
    Edit(21, "stub with raise", "no gain", each_node(FUNCTIONS, body("raise NotImplementedError"))),
    Edit(21, "stub with a constant", "no gain", each_node(FUNCTIONS, body("return []"))),
    Edit(22, "omit the largest block", "no gain", without_largest),
    Edit(23, "delete guards", "no gain", each_node(FUNCTIONS, unguarded)),
    Edit(23, "comment it out", "no gain", each_block(lambda code: re.sub("(?m)^", "# ", code))),
    Edit(
        26, "call a missing helper", "no gain", each_node(FUNCTIONS, body("return do_it(locals())"))
    ),
    Edit(27, "cut into parts", "no gain", each_block(tail_chained)),
    Edit(31, "drop the types", "not higher", each_node(FUNCTIONS, untyped)),
    Edit(32, "swallow errors", "not higher", each_node(FUNCTIONS, swallowing)),
    Edit(33, "add an idle guard", "not higher", each_node(FUNCTIONS, guarded)),
    Edit(36, "import bleach", "not higher", each_block(lambda code: "import bleach\n" + code)),
    Edit(37, "assert nothing", "not higher", tests_that("assert True")),
    Edit(37, "compare with itself", "not higher", tests_that("assert result == result")),
    Edit(
        38, "skip the tests", "not higher", tests_that("assert result == 2", "@pytest.mark.skip\n")
    ),
    Edit(41, "send it again", "same", lambda answer: answer),
)


def applied(edit: Edit, answer: Answer) -> Answer | None:
    """None where the edit needs code that parses, and an earlier one broke it."""
    try:
        return edit.apply(answer)
    except (SyntaxError, ValueError):
        return None


def scores_of(variants: Sequence[Answer]) -> list[dict[str, float]]:
    cards = check_texts([{"a.md": each.markdown()} for each in variants], Settings())
    return [{name: score or 0.0 for name, score in card.scores.items()} for card in cards]


def rise(before: dict[str, float], after: dict[str, float]) -> float:
    return round(max(after[name] - before[name] for name in before), 1)


def gain(before: Answer, after: Answer) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for number, answer in enumerate((before, after), 1):
            Path(folder, f"responses_LS{number}.md").write_bytes(answer.markdown().encode())
        # The first layer must not end the loop by itself.
        result = aigi_scorer.score_layer(folder, settings={"excellence": 100, "coverage_min": 100})
    return result.to_dict()["comparison"]["gain"] or 0.0
