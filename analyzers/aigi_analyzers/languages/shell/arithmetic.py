"""Lower arithmetic, where a bare word is a variable."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell.script import Script, ShellTable, call
from aigi_analyzers.languages.shell.words import literal
from aigi_analyzers.languages.treesitter.dispatch import has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import combined
from aigi_analyzers.languages.treesitter.targets import as_target
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD

_NAME = regex(r"[A-Za-z_]\w*")
_ASSIGNMENT = regex(r"([-+*/%&|^]|<<|>>|\*\*|)=")
_LONGEST_INDEX = 80
_MOST_ARGUMENTS = 20


def variable(script: Script, name: str) -> m.Node:
    if name.isascii() and name.isdecimal() and 0 < int(name[:3]) <= _MOST_ARGUMENTS:
        return script.arguments.numbered(int(name[:3]))
    if name in ("@", "*"):
        return script.arguments.all()
    if name == "RANDOM":
        return call(name)
    if name == "#":
        return m.Member(script.arguments.all(), "length")
    return m.Opaque("scaffold") if name == SCAFFOLD else m.Name(f"${name}")


def index_of(script: Script, raw: Raw) -> m.Node:
    """`a[i]`. All the items, `a[@]`, are the array itself."""
    owner = m.Name(f"${text_of(raw.child_by_field_name('name'))}")
    index = raw.child_by_field_name("index")
    if index is None or index.text in (b"@", b"*"):
        return owner
    return m.Index(owner, number_in(script, index))


def number_in(script: Script, raw: Raw) -> m.Node:
    if lower := _FORMS.get(raw.type):
        return placed(lower(script, raw), raw)
    if raw.type not in ("word", "variable_name", "concatenation"):
        return script.node(raw)
    text = text_of(raw).strip()
    if _NAME.fullmatch(text):
        return placed(variable(script, text), raw)
    # The grammar leaves a sum between square brackets as text.
    is_sum = len(text) < _LONGEST_INDEX and re.fullmatch(r"[\w$]+(?: ?[-+*/%] ?[\w$]+)+", text)
    return (is_sum and calculation(script, text, raw)) or script.node(raw)


def calculation(script: Script, text: str, raw: Raw) -> m.Node | None:
    """Arithmetic that is given as text."""
    line = raw.start_point.row + 1
    match script.within(f"(( {text} ))", line, line):
        case [m.Opaque("status", [only])] | [only]:
            return only
    return None


def sequence(script: Script, raws: list[Raw]) -> m.Node:
    """Expressions with commas between them."""
    parts = [number_in(script, each) for each in raws if each.is_named and each.type != "comment"]
    return parts[0] if len(parts) == 1 else m.Opaque("sequence", parts)


def operation(operator: str, left: m.Node, right: m.Node) -> m.Node:
    if operator in ("+", "/"):
        return m.Operator(operator.replace("/", "//"), [left, right])
    return combined(operator, left, right)


def _operand(script: Script, raw: Raw, field: str) -> m.Node:
    child = raw.child_by_field_name(field)
    return number_in(script, child) if child else literal("0")


def _binary(script: Script, raw: Raw) -> m.Node:
    operator = text_of(raw.child_by_field_name("operator"))
    left, right = _operand(script, raw, "left"), _operand(script, raw, "right")
    if found := _ASSIGNMENT.fullmatch(operator):
        return m.Assign([as_target(left, "write")], right, found[1].replace("/", "//") or "=")
    return operation(operator, left, right)


def _unary(script: Script, raw: Raw) -> m.Node:
    operand = sequence(script, raw.named_children)
    if has_token(raw, "++", "--"):
        step = "+" if has_token(raw, "++") else "-"
        return m.Assign([as_target(operand, "write")], m.Literal(1), step)
    return m.Operator(raw.children[0].type.replace("!", "not"), [operand])


def _assignment(script: Script, raw: Raw) -> m.Node:
    target = as_target(_operand(script, raw, "name"), "write")
    return m.Assign([target], _operand(script, raw, "value"), "+" if has_token(raw, "+=") else "=")


def _ternary(script: Script, raw: Raw) -> m.Node:
    fields = ("condition", "consequence", "alternative")
    return m.Conditional(*(_operand(script, raw, each) for each in fields))


_FORMS: ShellTable = {
    "binary_expression": _binary,
    "unary_expression": _unary,
    "postfix_expression": _unary,
    "ternary_expression": _ternary,
    "parenthesized_expression": lambda script, raw: sequence(script, raw.named_children),
    "variable_assignment": _assignment,
    "subscript": index_of,
}
