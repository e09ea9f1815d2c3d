"""Lower Python's statements."""

import ast
from collections.abc import Callable
from typing import Any

from aigi_analyzers.ir import model as m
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

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


def lower_module(tree: ast.Module, last_line: int) -> m.Function:
    return at(m.Function("<module>", body=_block(tree.body), kind="module"), 1, last_line)


def _block(statements: list[ast.stmt]) -> list[m.Node]:
    block: list[m.Node] = []
    for raw in statements:
        if type(raw) is ast.Expr and _is_string(raw.value):
            continue  # A docstring is a comment.
        if isinstance(raw, _FUNCTIONS) and raw.name == SCAFFOLD:
            block += _block(raw.body)
        elif type(raw) is ast.Import:
            block += [placed(_import(alias), raw) for alias in raw.names]
        else:
            block.append(placed(_BY_KIND.get(type(raw), _opaque)(raw), raw))
    return block


def _is_string(raw: ast.expr) -> bool:
    return type(raw) is ast.Constant and type(raw.value) is str


def _opaque(raw: ast.stmt) -> m.Node:
    return m.Opaque("other", syntax=type(raw).__name__)


def _annotated(raw: ast.AnnAssign) -> m.Node:
    value = lower_optional(raw.value)
    kind = annotation(raw.annotation)
    extras = ast.walk(raw.annotation) if kind == "annotated" else ()
    marks = tuple(ast.unparse(each.func) for each in extras if isinstance(each, ast.Call))
    return m.Assign([lower(raw.target)], value, annotation=kind, marks=marks)


def _compound(raw: ast.AugAssign) -> m.Node:
    return m.Assign([lower(raw.target)], lower(raw.value), SYMBOLS[type(raw.op)])


def _for(raw: ast.For | ast.AsyncFor) -> m.Node:
    loop = m.Loop("each", iterable=lower(raw.iter), target=lower(raw.target))
    loop.body, loop.otherwise = _block(raw.body), _optional(raw.orelse)
    return loop


def _while(raw: ast.While) -> m.Node:
    body, otherwise = _block(raw.body), _optional(raw.orelse)
    return m.Loop("while", test=lower(raw.test), body=body, otherwise=otherwise)


def _try(raw: ast.Try | ast.TryStar) -> m.Node:
    handlers = [placed(_handler(handler), handler) for handler in raw.handlers]
    return m.Try(_block(raw.body), handlers, _optional(raw.orelse), _optional(raw.finalbody))


def _with(raw: ast.With | ast.AsyncWith) -> m.Node:
    return m.Scoped([_resource(item) for item in raw.items], _block(raw.body))


def _outer(raw: ast.Global | ast.Nonlocal) -> m.Node:
    return m.Opaque("outer", [placed(m.Name(name), raw) for name in raw.names])


def _optional(statements: list[ast.stmt]) -> list[m.Node] | None:
    return _block(statements) if statements else None


def _if(raw: ast.If) -> m.If:
    branches = []
    while True:
        branch = m.Branch(lower(raw.test), _block(raw.body))
        branches.append(at(branch, raw.lineno, raw.body[-1].end_lineno))
        # An `if` alone in an `else` counts as `elif`: a formatter may turn one into the other.
        if len(raw.orelse) != 1 or type(following := raw.orelse[0]) is not ast.If:
            return m.If(branches, _optional(raw.orelse))
        raw = following


def _function(raw: ast.FunctionDef | ast.AsyncFunctionDef) -> m.Function:
    defaults = lower_all([*raw.args.defaults, *raw.args.kw_defaults])
    parameters = lower_parameters(raw.args)
    for parameter, default in zip((e for e in parameters if e.optional), defaults, strict=True):
        parameter.default = default
    return m.Function(
        raw.name,
        lower_all(raw.decorator_list),
        defaults,
        parameters,
        _block(raw.body),
        is_async=isinstance(raw, ast.AsyncFunctionDef),
        promises_result=is_never_none(raw.returns),
        hint=lower_optional(raw.returns),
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


def _form_of(pattern: ast.pattern) -> m.PatternForm:
    match pattern:
        case ast.MatchValue() | ast.MatchSingleton() | ast.MatchAs(None):
            return "value"
        case ast.MatchOr(choices) if all(_form_of(each) == "value" for each in choices):
            return "alternatives"
    return "sequence" if isinstance(pattern, ast.MatchSequence) else "structure"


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
    case.form = _form_of(raw.pattern)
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


_BY_KIND: dict[type[ast.AST], Callable[[Any], m.Node]] = {
    ast.Expr: lambda raw: lower(raw.value),
    ast.Assign: lambda raw: m.Assign(lower_all(raw.targets), lower(raw.value)),
    ast.AnnAssign: _annotated,
    ast.AugAssign: _compound,
    ast.Return: lambda raw: m.Return(lower_optional(raw.value)),
    ast.If: _if,
    **dict.fromkeys(_FUNCTIONS, _function),
    ast.ClassDef: _class,
    **dict.fromkeys((ast.For, ast.AsyncFor), _for),
    ast.While: _while,
    **dict.fromkeys((ast.Try, ast.TryStar), _try),
    **dict.fromkeys((ast.With, ast.AsyncWith), _with),
    ast.Match: lambda raw: m.Switch(lower(raw.subject), list(map(_case, raw.cases))),
    ast.Raise: lambda raw: m.Throw(lower_optional(raw.exc)),
    ast.Assert: lambda raw: m.Assert(lower(raw.test), lower_optional(raw.msg)),
    ast.ImportFrom: _import_from,
    ast.Break: lambda _: m.Jump("break"),
    ast.Continue: lambda _: m.Jump("continue"),
    ast.Pass: lambda _: m.Placeholder(),
    **dict.fromkeys((ast.Global, ast.Nonlocal), _outer),
    ast.Delete: lambda raw: m.Operator("delete", lower_all(raw.targets)),
}
