"""Lower Python's statements."""

import ast

from aigi_analyzers import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.python.expressions import (
    SYMBOLS,
    annotation,
    declared,
    is_never_none,
    lower,
    lower_all,
    lower_optional,
    lower_parameters,
    placed,
)
from aigi_analyzers.source import SCAFFOLD


def lower_module(tree: ast.Module, last_line: int) -> m.Function:
    return at(m.Function("<module>", body=_block(tree.body), kind="module"), 1, last_line)


def _block(statements: list[ast.stmt]) -> list[m.Node]:
    block: list[m.Node] = []
    for raw in statements:
        match raw:
            case ast.Expr(ast.Constant(str())):
                continue  # A docstring is a comment.
            case ast.FunctionDef() | ast.AsyncFunctionDef() if raw.name == SCAFFOLD:
                block += _block(raw.body)
            case ast.Import(names):
                block += [placed(_import(alias), raw) for alias in names]
            case _:
                block.append(placed(_statement(raw), raw))
    return block


def _statement(raw: ast.stmt) -> m.Node:
    match raw:
        case ast.Expr(value):
            return lower(value)
        case ast.Assign(targets, value):
            return m.Assign(lower_all(targets), lower(value))
        case ast.AnnAssign(target, hint, value):
            return m.Assign([lower(target)], lower_optional(value), annotation=annotation(hint))
        case ast.AugAssign(target, operator, value):
            return m.Assign([lower(target)], lower(value), SYMBOLS[type(operator)])
        case ast.Return(value):
            return m.Return(lower_optional(value))
        case ast.If():
            return _if(raw)
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            return _function(raw)
        case ast.ClassDef():
            return _class(raw)
        case ast.For() | ast.AsyncFor():
            loop = m.Loop("each", iterable=lower(raw.iter), target=lower(raw.target))
            loop.body, loop.otherwise = _block(raw.body), _optional(raw.orelse)
            return loop
        case ast.While(test, body, otherwise):
            return m.Loop(
                "while", test=lower(test), body=_block(body), otherwise=_optional(otherwise)
            )
        case ast.Try() | ast.TryStar():
            handlers = [placed(_handler(handler), handler) for handler in raw.handlers]
            return m.Try(
                _block(raw.body), handlers, _optional(raw.orelse), _optional(raw.finalbody)
            )
        case ast.With(items, body) | ast.AsyncWith(items, body):
            return m.Scoped([_resource(item) for item in items], _block(body))
        case ast.Match(subject, cases):
            return m.Switch(lower(subject), [_case(case) for case in cases])
        case ast.Raise(error):
            return m.Throw(lower_optional(error))
        case ast.Assert(test, message):
            return m.Assert(lower(test), lower_optional(message))
        case ast.ImportFrom():
            return _import_from(raw)
        case ast.Break() | ast.Continue():
            return m.Jump("break" if isinstance(raw, ast.Break) else "continue")
        case ast.Pass():
            return m.Placeholder()
        case ast.Global(names) | ast.Nonlocal(names):
            return m.Opaque("outer", [placed(m.Name(name), raw) for name in names])
        case ast.Delete(targets):
            return m.Operator("delete", lower_all(targets))
    return m.Opaque(type(raw).__name__)


def _optional(statements: list[ast.stmt]) -> list[m.Node] | None:
    return _block(statements) if statements else None


def _if(raw: ast.If) -> m.If:
    branches = []
    while True:
        branch = m.Branch(lower(raw.test), _block(raw.body))
        branches.append(at(branch, raw.lineno, raw.body[-1].end_lineno))
        match raw.orelse:
            # An `if` alone in an `else` counts as `elif`: a formatter may turn one into the other.
            case [ast.If() as following]:
                raw = following
            case rest:
                return m.If(branches, _optional(rest))


def _function(raw: ast.FunctionDef | ast.AsyncFunctionDef) -> m.Function:
    return m.Function(
        raw.name,
        lower_all(raw.decorator_list),
        lower_all([*raw.args.defaults, *raw.args.kw_defaults]),
        lower_parameters(raw.args),
        _block(raw.body),
        is_async=isinstance(raw, ast.AsyncFunctionDef),
        promises_result=is_never_none(raw.returns),
        doc=ast.get_docstring(raw, clean=False) or "",
    )


def _class(raw: ast.ClassDef) -> m.Class:
    body = _block(raw.body)
    for member in body:
        if isinstance(member, m.Function):
            member.kind = "method"
    bases = lower_all([*raw.bases, *(keyword.value for keyword in raw.keywords)])
    name = "" if raw.name == SCAFFOLD else raw.name
    return m.Class(name, lower_all(raw.decorator_list), bases, body)


def _handler(raw: ast.ExceptHandler) -> m.Handler:
    errors = raw.type.elts if isinstance(raw.type, ast.Tuple) else [raw.type]
    target = declared(raw.name, raw) if raw.name else None
    return m.Handler(lower_all(errors), target, _block(raw.body))


def _resource(item: ast.withitem) -> m.Node:
    value = lower(item.context_expr)
    if item.optional_vars is None:
        return value
    return placed(m.Assign([lower(item.optional_vars)], value), item.context_expr)


def _case(raw: ast.match_case) -> m.Case:
    parts: list[m.Node] = []
    for part in ast.walk(raw.pattern):
        match part:
            case ast.MatchValue(value) | ast.MatchClass(value):
                parts.append(lower(value))
            case ast.MatchAs(_, str(name)) | ast.MatchStar(str(name)):
                parts.append(declared(name, part))
    pattern = placed(m.Opaque("pattern", parts), raw.pattern)
    matches_all = isinstance(raw.pattern, ast.MatchAs) and raw.pattern.pattern is None
    case = m.Case(pattern, lower_optional(raw.guard), _block(raw.body))
    case.is_default = matches_all and raw.guard is None
    return at(case, raw.pattern.lineno, raw.body[-1].end_lineno)


def _import(alias: ast.alias) -> m.Import:
    package = alias.name.partition(".")[0]
    return m.Import(alias.name, {alias.asname: alias.name} if alias.asname else {package: package})


def _import_from(raw: ast.ImportFrom) -> m.Import:
    module = "." * raw.level + (raw.module or "")
    prefix = f"{module}." if raw.module else module
    aliases = {alias.asname or alias.name: prefix + alias.name for alias in raw.names}
    return m.Import(module, aliases, tuple(alias.name for alias in raw.names))
