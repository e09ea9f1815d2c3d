"""Lower calls, conversions, and the built-in functions that are syntax in other languages."""

import re

from tree_sitter import Node as Raw

from aigi_analyzers import model as m
from aigi_analyzers.languages.go.addresses import SCANS, scanned
from aigi_analyzers.languages.go.composites import made, zero_of
from aigi_analyzers.languages.go.inference import form_of
from aigi_analyzers.languages.go.lowering import GoLowering, GoTable, implied
from aigi_analyzers.languages.go.types import NUMBERS, WHOLE_NUMBERS, parts_of, type_from
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.literals import formatted

_VERB = re.compile(r"%%|%[-+# 0-9.*\[\]]*[a-zA-Z]")
_PATTERN_AT = {"fmt.Sprintf": 0, "fmt.Printf": 0, "fmt.Fprintf": 1}
# With the context set aside, these take what their plain forms take.
_WITH_CONTEXT = frozenset(
    f"{each}Context" for each in "Command Exec Prepare Query QueryRow".split()
)
_NUMBER_VERBS = "bdefgot"


def _call(lower: GoLowering, raw: Raw) -> m.Node:
    name, given = lower.builtin(raw), parts_of(raw.child_by_field_name("arguments"))
    if given and name == "make":
        return made(lower, type_from(given[0]), lower.all(given[1:]), raw)
    if given and name == "new":
        return zero_of(lower, type_from(given[0]), raw) or m.Opaque("new", lower.all(given))
    if len(given) == 1 and (converted := _converted(lower, name, given[0])):
        return converted
    if given and name in SCANS:
        return m.Call(lower.field(raw, "function"), scanned(lower, name, given))
    arguments = _with_template(name, lower.all(given), raw)
    if built_in := _as_syntax(name, arguments, raw):
        return built_in
    call = m.Call(lower.field(raw, "function"), arguments)
    method = call.callee.name if isinstance(call.callee, m.Member) else ""
    if arguments and method in _WITH_CONTEXT and method not in lower.package.methods:
        call.keywords.append(placed(m.Entry(placed(m.Literal("ctx"), raw), arguments.pop(0)), raw))
    return call


def _as_syntax(name: str, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    match name, arguments:
        case "fmt.Sprintf", [m.Template() as text]:
            return text
        case "strings.Contains" | "slices.Contains", [whole, part]:
            return m.Compare(("in",), [part, whole])
        case "strings.HasPrefix" | "strings.HasSuffix", [text, end]:
            method = "startswith" if name.endswith("Prefix") else "endswith"
            return m.Call(placed(m.Member(text, method), raw), [end])
        case "fmt.Fprintf" | "fmt.Fprintln" | "fmt.Fprint" | "io.WriteString", [writer, *written]:
            # What such a call does depends on the writer, so it becomes that one's method.
            return m.Call(placed(m.Member(writer, name.partition(".")[2]), raw), written)
        case "panic", [error]:
            return m.Throw(error)
        case "delete", [table, key]:
            return m.Operator("delete", [placed(m.Index(table, key), raw)])
        case "append", [items, *added]:
            return _appended(items, added, raw)
    return None


def _converted(lower: GoLowering, name: str, operand: Raw) -> m.Node | None:
    if name == "string" and form_of(lower, operand).name in WHOLE_NUMBERS:
        return implied("type.character", [lower.node(operand)], operand)
    if name in WHOLE_NUMBERS and form_of(lower, operand).name == "float64":
        return None
    is_type = name in NUMBERS or name in ("any", "bool") or name in lower.package.types
    return lower.node(operand) if is_type else None


def _appended(items: m.Node, added: list[m.Node], raw: Raw) -> m.Node:
    """`append([]int{}, a...)` copies `a`. Any other `append` mostly has room to spare."""
    if isinstance(items, m.Collection) and items.kind == "list":
        return m.Collection("list", [*items.items, *added])
    if isinstance(items, m.Literal):
        return m.Collection("list", added)
    return m.Call(placed(m.Name("append"), raw), [items, *added])


def _with_template(name: str, arguments: list[m.Node], raw: Raw) -> list[m.Node]:
    at = _PATTERN_AT.get(name, len(arguments))
    match arguments[at:]:
        case [m.Literal(str(pattern)), first, *rest]:
            values = _as_shown([first, *rest], pattern, raw)
            return [*arguments[:at], placed(formatted(pattern, values, raw, _VERB), raw)]
        case [pattern, first, *rest]:
            return [*arguments[:at], placed(m.Template([pattern, first, *rest]), raw)]
    return arguments


def _as_shown(values: list[m.Node], pattern: str, raw: Raw) -> list[m.Node]:
    """Only a number can stand in the place of `%d`."""
    verbs = [each[-1] for each in _VERB.findall(pattern) if each != "%%"]
    if len(verbs) != len(values) or "[" in "".join(_VERB.findall(pattern)):
        return values
    return [
        implied("type.digits", [value], raw) if verb in _NUMBER_VERBS else value
        for verb, value in zip(verbs, values, strict=True)
    ]


def _conversion(lower: GoLowering, raw: Raw) -> m.Node:
    written, operand = raw.child_by_field_name("type"), lower.field(raw, "operand")
    # The grammar cannot tell `Largest[int](items)` or `steps[i](state)` from a conversion.
    if written and written.type == "generic_type":
        return m.Call(lower.node(written), [operand])
    kind = type_from(written)
    if kind.name != "array" or (isinstance(operand, m.Literal) and operand.value is None):
        return operand
    return m.Call(placed(m.Name("bytes"), raw), [operand])


TABLE: GoTable = {"call_expression": _call, "type_conversion_expression": _conversion}
