"""bandit's own plugins, run on the tree that is already parsed.

This leans on bandit's private API. A test compares the results with those of its command.
"""

import ast
import io
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from typing import Any

from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.engines.bandit_plugins import Bandit, loaded
from aigi_analyzers.engines.bandit_prefilter import STRINGS, candidate_lines, reverses_text
from aigi_analyzers.ir.model import Import
from aigi_analyzers.semantic.code import Code

_FILE_NAME = "./source.py"
DROPPED = {
    "B101": "an `assert` is not a hole",
    **dict.fromkeys(("B105", "B106", "B107"), "`hardcoded-secret` also judges the value"),
    "B310": "`request-forgery` reports the addresses that a request chooses",
    "B311": "`guessable-token` reports only the values that become credentials",
    **{
        f"B4{number:02}": "an import does no harm, and the calls are checked"
        for number in range(1, 16)
    },
    **dict.fromkeys(("B603", "B606", "B607"), "no shell is used, and the program is followed"),
    "B615": "an unpinned model is a matter for the lock file, like an unpinned package",
}
"""The checks that are not run, each with the reason."""
_SHOWN = {
    "B104": "a server in a container must listen on every address",
    "B108": "a path under /tmp is open to attack only on a machine that strangers share",
    **dict.fromkeys(("B701", "B702"), "a template may render text, or only escaped values"),
    **{f"B{n}": "the standard parsers load no external entities" for n in range(313, 320)},
}
"""The checks whose findings cost nothing."""


def check(tree: ast.AST, code: Code, codes: frozenset[str]) -> Iterator[Diagnostic]:
    module, text, imported = code.module, code.source.text, code.imported
    lines = candidate_lines(module, imported)
    if not lines and not reverses_text(text):
        return
    bandit = loaded(codes)
    nodes = _linked_nodes(tree, sorted([*lines, *(each.line for each in module.every(Import))]))
    for kind, details in _contexts(nodes, text, imported, bandit):
        context = bandit.context({"filename": _FILE_NAME, **details})
        for test_id, plugin in bandit.plugins.get(kind, ()):
            try:
                issue = plugin(context)
            except Exception:
                # bandit's own runner goes on too: its plugins trip on unusual arguments.
                continue
            if issue is not None:
                yield Diagnostic(
                    "bandit",
                    issue.test_id or test_id,
                    issue.lineno or details["lineno"],
                    issue.text,
                    issue.severity.lower(),
                    "low" if (issue.test_id or test_id) in _SHOWN else issue.confidence.lower(),
                )


def _contexts(
    nodes: Iterator[ast.AST], text: str, imported: Mapping[str, str], bandit: Bandit
) -> Iterator[tuple[str, dict[str, Any]]]:
    imports, aliases = set(imported.values()), dict(imported)
    for node in nodes:
        details: dict[str, Any]
        match node:
            case ast.Import(names) | ast.ImportFrom(_, names):
                prefix = f"{module}." if (module := getattr(node, "module", None)) else ""
                imports.update(prefix + each.name for each in names)
                aliases.update({each.asname or each.name: prefix + each.name for each in names})
                continue
            case ast.Call():
                name = bandit.call_name(node, aliases)
                kind = "Call"
                details = {"call": node, "qualname": name, "name": name.rpartition(".")[2]}
            case ast.Constant(str(value)) if not isinstance(vars(node)["_bandit_parent"], ast.Expr):
                is_part = isinstance(vars(node)["_bandit_parent"], (ast.BinOp, ast.JoinedStr))
                if not (is_part or STRINGS.search(value)):
                    continue
                kind, details = "Str", {"str": value}
            case ast.FunctionDef(name):
                kind, details = "FunctionDef", {"function": node, "qualname": name, "name": name}
            case ast.ExceptHandler():
                kind, details = "ExceptHandler", {}
            case _:
                continue
        known = {"imports": imports, "import_aliases": aliases}
        yield kind, {**known, **details, "node": node, "lineno": node.lineno}
    if reverses_text(text):
        yield "File", {"file_data": io.BytesIO(text.encode("utf-8", "replace")), "lineno": 1}


def _linked_nodes(tree: ast.AST, lines: list[int]) -> Iterator[ast.AST]:
    """The statements on some lines and their parts, linked to their parents as plugins expect."""
    pending = [tree]
    while pending:
        node = pending.pop()
        children = [each for each in ast.iter_child_nodes(node) if each._fields]
        for child in children:
            vars(child)["_bandit_parent"] = node
        yield node
        pending += (each for each in reversed(children) if _may_hold(each, lines))


def _may_hold(node: ast.AST, lines: list[int]) -> bool:
    if not isinstance(node, ast.stmt):
        return True
    decorators = getattr(node, "decorator_list", None)
    index = bisect_left(lines, decorators[0].lineno if decorators else node.lineno)
    return index < len(lines) and lines[index] <= (node.end_lineno or node.lineno)
