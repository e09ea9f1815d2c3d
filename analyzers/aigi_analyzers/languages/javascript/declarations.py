"""Lower JavaScript's functions, classes, variables, imports and exports."""

import re
from collections.abc import Iterator

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.javascript.expressions import string_value
from aigi_analyzers.languages.treesitter.dispatch import (
    Lowering,
    Table,
    child,
    children,
    group,
    has_token,
    placed,
    text_of,
)
from aigi_analyzers.languages.treesitter.expressions import as_target, name_of, named
from aigi_analyzers.source import SCAFFOLD

_TYPE_NAME = re.compile(r":\s*(?:readonly\s+)?(\w+)")
_VALUE_TYPE = re.compile(r":\s*(?:Promise<)?(?:number|string|boolean|bigint|\w+\[\])>?")
_NEVER = re.compile(r":\s*never")
_NEVER_LATER = re.compile(r":\s*Promise<never>")
_COMMENT_MARKS = re.compile(r"\*/\Z|^ *(?:/\*+|\*)", re.MULTILINE)
_MODIFIERS = ("static", "get", "set")
_VALUES = ("arrow_function", "function_expression")
_SIGNATURES = ("function_signature", "method_signature")
_HOLDERS = ("variable_declarator", "lexical_declaration", "export_statement")


def _function(lower: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw.child_by_field_name("name")).strip("\"'")
    if name == SCAFFOLD:
        return group(lower.block(raw, "body"))
    tokens = [each.type for each in raw.children]
    result = text_of(raw.child_by_field_name("return_type"))
    never_returns = bool((_NEVER_LATER if "async" in tokens else _NEVER).fullmatch(result))
    function = m.Function(
        name or "<anonymous>",
        lower.all(raw.children_by_field_name("decorator")) if "decorator" in tokens else [],
        parameters=_parameters(lower, raw),
        body=_body(lower, raw, never_returns=never_returns),
        is_async="async" in tokens,
        modifiers=tuple(filter(_MODIFIERS.__contains__, tokens)) + ("noreturn",) * never_returns,
        promises_result=bool(_VALUE_TYPE.fullmatch(result)),
        doc=_doc(raw),
        offset=raw.start_byte,
    )
    if _is_overloaded(raw, name):
        function.modifiers += ("overloaded",)
    if raw.type == "method_definition":
        function.kind = "method"
    elif not raw.type.endswith("declaration"):
        function.kind = "value"
    return function


def _is_overloaded(raw: Raw, name: str) -> bool:
    """Callers see only the signatures that stand before it."""
    if not name:
        return False
    holder = raw.parent
    before = (holder if holder and holder.type == "export_statement" else raw).prev_named_sibling
    while before and before.type in ("comment", "decorator"):
        before = before.prev_named_sibling
    if before is None:
        return False
    before = before.child_by_field_name("declaration") or before
    return before.type in _SIGNATURES and text_of(before.child_by_field_name("name")) == name


def _doc(raw: Raw) -> str:
    """The block comment that stands right before a function's declaration."""
    while raw.type in _VALUES or (before := raw.prev_named_sibling) is None:
        if (holder := raw.parent) is None or holder.type not in _HOLDERS:
            return ""
        raw = holder
    while before and before.type == "comment" and text_of(before).startswith("//"):
        before = before.prev_named_sibling
    text = text_of(before) if before and before.type == "comment" else ""
    return _COMMENT_MARKS.sub("", text) if text.startswith("/*") else ""


def _body(lower: Lowering, raw: Raw, *, never_returns: bool) -> list[m.Node]:
    body = raw.child_by_field_name("body")
    if body is None or body.type == "statement_block":
        return lower.block(raw, "body")
    return lower.statements([body]) if never_returns else [placed(m.Return(lower.node(body)), body)]


def _parameters(lower: Lowering, raw: Raw) -> list[m.Parameter]:
    listed = raw.child_by_field_name("parameters")
    raws = listed.named_children if listed else raw.children_by_field_name("parameter")
    return [placed(_parameter(lower, each), each) for each in raws if each.type != "comment"]


def _parameter(lower: Lowering, raw: Raw) -> m.Parameter:
    is_typed = raw.type.endswith("_parameter")
    target = lower.field(raw, "pattern") if is_typed else lower.node(raw)
    if is_typed and (value := lower.optional(raw, "value")):
        target = placed(m.Default(target, value), raw)
    return m.Parameter(
        as_target(target, "declare"),
        ("void" if _may_be_void(raw) else _annotation(raw)) if is_typed else None,
        "rest" if isinstance(target, m.Operator) else "position",
        isinstance(target, m.Default) or raw.type == "optional_parameter",
        lower.all(raw.children_by_field_name("decorator")) if is_typed else [],
        modifiers=_words_of(raw) if is_typed else (),
    )


def _may_be_void(parameter: Raw) -> bool:
    """Its type has `void` in it, or is for whoever makes the function or its class to choose."""
    written = text_of(parameter.child_by_field_name("type"))
    choices = {each.strip() for each in written[1:].split("|")}
    if "void" in choices:
        return True
    if not any(each.isidentifier() and each[0].isupper() for each in choices):
        return False
    around = (listed := parameter.parent) and listed.parent
    while around := around and around.parent:
        declared = children(around.child_by_field_name("type_parameters"), "type_parameter")
        if any(text_of(each.child_by_field_name("name")) in choices for each in declared):
            return True
    return False


def _words_of(raw: Raw) -> tuple[str, ...]:
    kinds = ("accessibility_modifier", "readonly", "static")
    return tuple([text_of(each) for each in raw.children if each.type in kinds])


def _annotation(raw: Raw) -> str | None:
    if not (written := text_of(raw.child_by_field_name("type"))):
        return None
    if written.endswith("[]"):
        return "array"
    name = _TYPE_NAME.match(written)
    return name[1].lower() if name else None


def _class(lower: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw.child_by_field_name("name"))
    body = raw.child_by_field_name("body")
    bases = [
        base
        for heritage in raw.named_children
        if heritage.type == "class_heritage"
        for base in lower.all(heritage.named_children)
    ]
    # The grammar gives those that stand before `export` to that statement.
    holders = (raw.parent, raw) if raw.parent and raw.parent.type == "export_statement" else (raw,)
    return m.Class(
        "" if name == SCAFFOLD else name,
        lower.all([each for at in holders for each in at.children_by_field_name("decorator")]),
        bases,
        lower.statements(body.named_children) if body else [],
        is_abstract=raw.type == "abstract_class_declaration",
    )


def _field(lower: Lowering, raw: Raw) -> m.Node:
    name = text_of(raw.child_by_field_name("name") or raw.child_by_field_name("property"))
    target = placed(m.Member(placed(m.Name("this"), raw), name), raw)
    value = lower.optional(raw, "value")
    assign = placed(m.Assign([target], value and named(value, name)), raw)
    assign.annotation, assign.modifiers = _annotation(raw), _words_of(raw)
    if value is None or isinstance(value, (m.Function, m.Literal)):
        return assign
    return m.Function(f"<{name}>", body=[assign], kind="initialiser")


def _variables(lower: Lowering, raw: Raw) -> m.Node:
    assigns: list[m.Node] = []
    is_constant = has_token(raw, "const")
    for each in raw.named_children:
        if each.type != "variable_declarator":
            assigns += lower.all([each])
            continue
        target = as_target(lower.field(each, "name"), "declare")
        value = lower.optional(each, "value")
        assign = m.Assign([target], value and named(value, name_of(target)))
        assign.annotation, assign.constant = _annotation(each), is_constant
        assign.block_scoped = raw.type != "variable_declaration"
        assigns.append(placed(assign, each))
    return group(assigns)


def _import(_: Lowering, raw: Raw) -> m.Node:
    holder = next((c for c in raw.named_children if c.type == "import_require_clause"), raw)
    module = string_value(holder.child_by_field_name("source")).removeprefix("node:")
    aliases, members, values = {}, [], 0
    default = None
    pending = [(each, "") for each in reversed(raw.named_children)]
    while pending:
        part, within = pending.pop()
        if (kind := part.type) == "identifier":
            aliases[text_of(part)] = module
            default = text_of(part) if within == "import_clause" else default
            values += 1
        elif kind == "import_specifier":
            member = text_of(part.child_by_field_name("name"))
            local = text_of(part.child_by_field_name("alias")) or member
            aliases[local] = module if member == "default" else f"{module}.{member}"
            members.append(member)
            values += not has_token(part, "type")
        elif kind != "string":
            pending += [(each, kind) for each in reversed(part.named_children)]
    types_only = has_token(raw, "type") or bool(aliases and not values)
    return m.Import(module, aliases, tuple(members), types_only, default)


def _export(lower: Lowering, raw: Raw) -> m.Node:
    if source := raw.child_by_field_name("source"):
        return m.Import(string_value(source), deferred=has_token(raw, "type"))
    if clause := child(raw, "export_clause"):
        return m.Opaque("export", lower.all([clause]))
    exported = lower.statements([each for each in raw.named_children if each.type != "decorator"])
    for node in exported:
        named(node, "default")
    return group(
        [
            *exported,
            placed(m.Opaque("default export" if has_token(raw, "default") else "export"), raw),
        ]
    )


def _ambient(_: Lowering, raw: Raw) -> m.Node:
    """`declare` and `enum` run nothing of note, but their names exist."""
    names = [
        placed(m.Name(text_of(name), "declare"), name)
        for part in (raw, *raw.named_children)
        for holder in (part, *part.named_children)
        if (name := holder.child_by_field_name("name")) and name.type == "identifier"
    ]
    return m.Opaque("declaration", list(names))


def globals_in(root: Raw) -> Iterator[str]:
    """What `declare global` holds, and what a file that is no module declares."""
    kinds = {each.type for each in root.named_children}
    is_module = not kinds.isdisjoint(("import_statement", "export_statement"))
    for ambient in (each for each in root.named_children if each.type == "ambient_declaration"):
        is_global = any(each.type == "global" for each in ambient.children)
        if is_global or not is_module:
            for part in (ambient.children[-1] if is_global else ambient).named_children:
                names = (each.child_by_field_name("name") for each in (part, *part.named_children))
                yield from (text_of(each) for each in names if each and each.type == "identifier")


def _namespace(lower: Lowering, raw: Raw) -> m.Node:
    name = placed(
        m.Name(text_of(raw.child_by_field_name("name")).partition(".")[0], "declare"), raw
    )
    return group([placed(m.Opaque("declaration", [name]), raw), *lower.block(raw, "body")])


TABLE: Table = {
    **dict.fromkeys(
        """function_declaration generator_function_declaration function_expression
        generator_function arrow_function method_definition""".split(),
        _function,
    ),
    **dict.fromkeys(("class", "class_declaration", "abstract_class_declaration"), _class),
    "extends_clause": Lowering.inner,
    **dict.fromkeys(("field_definition", "public_field_definition"), _field),
    "class_static_block": lambda lower, raw: m.Function(
        "<static>", body=lower.block(raw, "body"), kind="initialiser"
    ),
    **dict.fromkeys(
        ("lexical_declaration", "variable_declaration", "using_declaration"), _variables
    ),
    "import_statement": _import,
    "export_statement": _export,
    **dict.fromkeys(("ambient_declaration", "enum_declaration"), _ambient),
    **dict.fromkeys(("internal_module", "module"), _namespace),
}
