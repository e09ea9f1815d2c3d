"""Lower calls, conversions, and the built-in functions that are syntax in other languages."""

import re
from functools import partial

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.go.expressions import SCANS, made, scanned, zero_of
from aigi_analyzers.languages.go.lowering import (
    NUMBERS,
    WHOLE_NUMBERS,
    GoLowering,
    GoTable,
    form_of,
    parts_of,
    type_from,
)
from aigi_analyzers.languages.treesitter.dispatch import placed
from aigi_analyzers.languages.treesitter.expressions import formatted
from aigi_analyzers.languages.treesitter.nodes import entry, implied, method, spelled

_VERB = re.compile(r"%%|%[-+# 0-9.*\[\]]*[a-zA-Z]")
_NUMBER_VERBS = "bdefgot"
_PATTERN_AT = {"fmt.Sprintf": 0, "fmt.Printf": 0, "fmt.Fprintf": 1}
# With the context set aside, these take what their plain forms take.
_WITH_CONTEXT = frozenset(
    f"{each}Context" for each in "Command Exec Prepare Query QueryRow".split()
)


def with_template(name: str, arguments: list[m.Node], raw: Raw) -> list[m.Node]:
    at = _PATTERN_AT.get(name, len(arguments))
    match arguments[at:]:
        case [m.Literal(str(pattern)), first, *rest] if "%[" not in pattern:
            text = formatted(pattern, [first, *rest], raw, _VERB, partial(_shown, raw))
            return [*arguments[:at], text]
        case [pattern, first, *rest]:
            return [*arguments[:at], placed(m.Template([pattern, first, *rest]), raw)]
    return arguments


def _shown(raw: Raw, verb: str, given: list[m.Node]) -> m.Node:
    """What stands in the place of `%d` is taken for a number."""
    if verb[-1] in _NUMBER_VERBS:
        return implied("type.digits", given, raw)
    return given[0] if len(given) == 1 else placed(m.Template(given), raw)


def _call(lower: GoLowering, raw: Raw) -> m.Node:
    name, given = lower.builtin(raw), parts_of(raw.child_by_field_name("arguments"))
    if given and (by_type := _by_type(lower, name, given, raw)):
        return by_type
    arguments = scanned(lower, name, given) if name in SCANS else lower.all(given)
    arguments = with_template(name, arguments, raw)
    return _as_syntax(name, arguments, raw) or _plain(lower, arguments, raw)


def _plain(lower: GoLowering, arguments: list[m.Node], raw: Raw) -> m.Call:
    call = m.Call(lower.field(raw, "function"), arguments)
    name = call.callee.name if isinstance(call.callee, m.Member) else ""
    if arguments and name in _WITH_CONTEXT and name not in lower.package.methods:
        call.keywords.append(entry("ctx", arguments.pop(0), raw))
    return call


def _by_type(lower: GoLowering, name: str, given: list[Raw], raw: Raw) -> m.Node | None:
    first, *rest = given
    if name == "make":
        return made(lower, type_from(first), lower.all(rest), raw)
    if name == "new":
        return zero_of(lower, type_from(first), raw) or m.Opaque("new", lower.all(given))
    return None if rest else _converted(lower, name, first)


def _as_syntax(name: str, arguments: list[m.Node], raw: Raw) -> m.Node | None:
    match name, arguments:
        case "fmt.Sprintf", [m.Template() as text]:
            return text
        case "strings.Contains" | "slices.Contains", [whole, part]:
            return m.Compare(("in",), [part, whole])
        case "strings.HasPrefix" | "strings.HasSuffix", [text, end]:
            test = "startswith" if name.endswith("Prefix") else "endswith"
            return spelled(method(text, test, [end], raw), f"{name}()")
        case "fmt.Fprintf" | "fmt.Fprintln" | "fmt.Fprint" | "io.WriteString", [writer, *written]:
            # What such a call does depends on the writer, so it becomes that one's method.
            return spelled(method(writer, name.partition(".")[2], written, raw), f"{name}()")
        case "filepath.Clean" | "path.Clean", [m.Template([m.Literal("/"), *_])]:
            # No `..` is left in a path that is cleaned from the root.
            return implied("type.rooted", arguments, raw)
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
