"""Which of a module's names an edit may have given another type, as other files see them."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from aigi_analyzers.languages.parsed import within_stack
from aigi_analyzers.languages.python.grammar import parse_tree
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import LimitError, Limits

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_WORD = regex(r"\w+")
_MOST_ROUNDS = 20


class _Statement(Struct, frozen=True):
    """Of the top level, less what no other file can tell."""

    text: str
    names: frozenset[str]
    """Those that it binds. None are given for a statement that may do more than bind them."""


def changed_names(before: str, after: str, limits: Limits) -> set[str] | None:
    """None if the edit may show even in a file that spells none of its names."""
    try:
        with within_stack(limits):
            old, new = _interface(before, limits), _interface(after, limits)
    except (SyntaxError, LimitError, ValueError):
        return None
    was, now = Counter(old), Counter(new)
    due = {each for each in was | now if was[each] != now[each]}
    kept = [each for each in new if each not in due]
    if kept != [each for each in old if each not in due]:
        return None
    words = {each: set(_WORD.findall(each.text)) for each in kept} if due else {}
    names: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        if not due:
            return names
        for each in due:
            # Python looks special names up unasked, and folds some letters beyond ASCII.
            if not each.names or any(e.startswith("__") or not e.isascii() for e in each.names):
                return None
            names |= each.names
            words.pop(each, None)
        due = {each for each, own in words.items() if not names.isdisjoint(own)}
    return None


def spells(text: str, names: set[str]) -> bool:
    # A pattern that starts with fixed text is sought many times faster.
    return any(e in text and re.search(rf"{e}\b(?<!\w{e})", text) for e in names)


def _interface(text: str, limits: Limits) -> list[_Statement]:
    body = parse_tree(text, limits).body
    for each in body:
        _hide_bodies(each)
    return [_Statement(ast.unparse(each), frozenset(_bound_by(each))) for each in body]


def _hide_bodies(statement: ast.stmt) -> None:
    if isinstance(statement, ast.ClassDef):
        for each in statement.body:
            _hide_bodies(each)
    elif isinstance(statement, _FUNCTIONS) and _is_opaque(statement):
        statement.body = [ast.Return()]


def _is_opaque(function: ast.FunctionDef | ast.AsyncFunctionDef) -> bool:
    """Whether its header says all. ty infers no return type, but a stub may be abstract."""
    is_stub = all(
        isinstance(each, (ast.Pass, ast.Raise))
        or (isinstance(each, ast.Expr) and isinstance(each.value, ast.Constant))
        for each in function.body
    )
    receiver = {each.arg for each in [*function.args.posonlyargs, *function.args.args][:1]}
    return not is_stub and not any(_shows(each, receiver) for each in ast.walk(function))


def _shows(node: ast.AST, receiver: set[str]) -> bool:
    if isinstance(node, ast.Attribute):
        return not isinstance(node.ctx, ast.Load) and ast.unparse(node.value) in receiver
    return isinstance(node, (ast.Global, ast.Yield, ast.YieldFrom, ast.Import, ast.ImportFrom))


def _bound_by(statement: ast.stmt) -> Iterator[str]:
    if any(isinstance(each, (ast.Global, ast.NamedExpr)) for each in ast.walk(statement)):
        return
    match statement:
        case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
            yield name
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            yield name
        case ast.Import(aliases) | ast.ImportFrom(_, aliases) if aliases[0].name != "*":
            # In a package's `__init__`, an import also binds the submodule that it passes through.
            yield from set(_WORD.findall(ast.unparse(statement))) - {"from", "import", "as"}
