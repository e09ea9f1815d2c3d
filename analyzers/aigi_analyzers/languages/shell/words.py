"""Lower words: text, quotes, expansions and arithmetic."""

import re
from collections.abc import Callable, Iterable, Iterator

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.shell.script import Script, ShellTable, call, fixed, method, output_of
from aigi_analyzers.languages.treesitter.dispatch import has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import as_target, combined, unescaped
from aigi_analyzers.source import SCAFFOLD

EXPANSIONS = ("simple_expansion", "expansion", "command_substitution")
_WHOLE_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_ESCAPE = re.compile(r"\\\n|\\(.)")
_ESCAPE_IN_QUOTES = re.compile(r'\\\n|\\([$`"\\])')
_ESCAPE_IN_DEFAULT = re.compile(r'\\\n|\\([$`"\\}])')
_DEFAULTS = (":-", "-", ":=", "=", ":+", "+")
_C_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]{2}|.)")
_EVERY_ITEM = re.compile(r'"?\$(?:[@*]|\{(?:[@*]|!?\w+\[[@*]\])(?::[^{}]*)?\})"?')
# `${x:+-f "$x"}` is written to give several words, or none.
_OPTIONAL_WORDS = re.compile(r"\$\{[\w@*\[\]]+:?\+")
_PATTERNS = ("extglob_pattern", "regex")
_NAME = re.compile(r"[A-Za-z_]\w*")
_ASSIGNMENT = re.compile(r"([-+*/%&|^]|<<|>>|\*\*|)=")
_LONGEST_INDEX = 80
_MOST_ARGUMENTS = 20
_NAMES = ("variable_name", "special_variable_name", "subscript")
_METHODS = {
    **dict.fromkeys(("#", "##", "%", "%%"), "trim"),
    **dict.fromkeys(("/", "/#", "/%"), "replace"),
    **dict.fromkeys(("^", "^^", ",", ",,"), "recase"),
    **dict.fromkeys((":?", "?"), "required"),
    "//": "replaceAll",
    "@": "quote",
}


def literal(text: str) -> m.Literal:
    return m.Literal(int(text) if _WHOLE_NUMBER.fullmatch(text) else text)


def joined(parts: Iterable[m.Node]) -> m.Node:
    """One word of several pieces, with neighbouring text folded: `c"ur"l` is `curl`."""
    pieces: list[m.Node] = []
    texts: list[str] = []
    for part in (each for p in parts for each in (p.parts if type(p) is m.Template else [p])):
        if isinstance(part, m.Literal):
            texts.append(fixed(part))
        else:
            pieces += [m.Literal("".join(texts)), part] if any(texts) else [part]
            texts = []
    if not pieces:
        return literal("".join(texts))
    pieces += [m.Literal("".join(texts))] if any(texts) else []
    return pieces[0] if len(pieces) == 1 else m.Template(pieces)


def split_word(script: Script, raw: Raw) -> m.Node:
    """A word in a place where the shell splits what is not quoted."""
    pieces = _pieces(raw)
    parts = [script.node(each) if each.is_named else literal(text_of(each)) for each in pieces]
    script.unquoted += (
        part
        for piece, part in zip(pieces, parts, strict=True)
        if piece.type in EXPANSIONS and not _OPTIONAL_WORDS.match(text_of(piece))
    )
    word = joined(parts)
    is_many = raw.end_byte - raw.start_byte < 100 and _EVERY_ITEM.fullmatch(text_of(raw))
    return placed(m.Operator("spread", [word]) if is_many else word, raw)


def unspread(word: m.Node) -> m.Node:
    return word.operands[0] if isinstance(word, m.Operator) and word.operator == "spread" else word


def items(script: Script, raws: list[Raw]) -> list[m.Node]:
    """The words of a list. Those that may give any number of items are spread."""
    found = []
    for raw in (each for each in raws if each.is_named and each.type != "comment"):
        word = split_word(script, raw)
        if is_pattern(raw):
            word = m.Operator("spread", [placed(call("*", word), raw)])
        elif raw.type in (*EXPANSIONS, "brace_expression") and type(word) is not m.Operator:
            word = m.Operator("spread", [word])
        found.append(word)
    return found


def is_pattern(raw: Raw) -> bool:
    bare = (text_of(each) for each in _pieces(raw) if each.type in ("word", *_PATTERNS))
    return any(re.search(r"(?<!\\)[*?]|\[.+\]|[@+!]\(", each[:200]) for each in bare)


def interpolated(
    script: Script, raw: Raw, between: Callable[[str], Iterable[m.Node]]
) -> Iterator[m.Node]:
    """The expansions in double quotes or a here-document. `between` lowers the text around them."""
    start = margin = int(raw.type == "string")
    text = raw.text or b""
    for child in (each for each in raw.named_children if not each.type.endswith("_content")):
        # The grammar counts a space before the `$` as part of the expansion.
        spaces = len(own := child.text or b"") - len(own.lstrip())
        end = child.start_byte - raw.start_byte + spaces
        yield from between(text[start:end].decode("utf-8", "replace"))
        yield script.node(child)
        start = child.end_byte - raw.start_byte
    yield from between(text[start : len(text) - margin].decode("utf-8", "replace"))


def _quoted(script: Script, raw: Raw) -> m.Node:
    return joined(interpolated(script, raw, lambda e: [m.Literal(_ESCAPE_IN_QUOTES.sub(r"\1", e))]))


def _pieces(raw: Raw) -> list[Raw]:
    return raw.children if raw.type == "concatenation" else [raw]


def _concatenation(script: Script, raw: Raw) -> m.Node:
    return joined(script.node(e) if e.is_named else literal(text_of(e)) for e in raw.children)


def _bare(_: Script, raw: Raw) -> m.Node:
    text = text_of(raw)
    escape = _ESCAPE_IN_DEFAULT if "\\" in text and _is_quoted_default(raw) else _ESCAPE
    return literal(escape.sub(r"\1", text))


def _is_quoted_default(raw: Raw) -> bool:
    """The quotes around `"${a:-word}"` hold for the word too, though not for a pattern."""
    holder = raw.parent
    while holder and (holder.type == "concatenation" or has_token(holder, *_DEFAULTS)):
        holder = holder.parent
    return holder is not None and holder.type in ("string", "heredoc_body")


def _c_string(_: Script, raw: Raw) -> m.Node:
    return literal(_C_ESCAPE.sub(lambda found: unescaped(found[0]), text_of(raw)[2:-1]))


WORDS: ShellTable = {
    **dict.fromkeys(("word", "number", "variable_name", "test_operator"), _bare),
    **dict.fromkeys(_PATTERNS, lambda _, raw: literal(text_of(raw))),
    "raw_string": lambda _, raw: literal(text_of(raw)[1:-1]),
    "ansi_c_string": _c_string,
    "string": _quoted,
    "translated_string": Script.inner,
    "concatenation": _concatenation,
    "brace_expression": lambda script, raw: call("seq", *script.all(raw.named_children)),
}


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


def _simple(script: Script, raw: Raw) -> m.Node:
    return variable(script, text_of(raw).strip()[1:])


def _braced(script: Script, raw: Raw) -> m.Node:
    inside = raw.children[1:-1]
    place = next((n for n, each in enumerate(inside) if each.type in _NAMES), None)
    if place is None:
        return variable(script, text_of(raw).strip()[2:-1][:40])
    name, rest = inside[place], inside[place + 1 :]
    value = index_of(script, name) if name.type == "subscript" else variable(script, text_of(name))
    prefix = inside[0].type if place else ""
    if prefix == "#":
        return m.Member(value, "length")
    if prefix == "!":
        is_list = text_of(name).endswith(("[@]", "[*]"))
        value = method(value, "keys") if is_list else call("${!}", value)
    return _modified(script, value, rest) if rest else value


def _modified(script: Script, value: m.Node, rest: list[Raw]) -> m.Node:
    operator = rest[0].type
    if operator == ":":
        return _slice(script, value, rest[1:])
    words = script.all(each for each in rest[1:] if each.is_named)
    if operator in (":-", "-", ":=", "="):
        return _defaulted(value, words, is_kept="=" in operator)
    if operator in (":+", "+"):
        return m.Conditional(value, joined(words), m.Literal(""))
    if operator == "//" and words and (kept := _class_in(rest[1])):
        words[0] = m.Opaque("regex", [literal(f"/{kept}/g")])
    return method(value, _METHODS.get(operator, "trim"), *words)


def _defaulted(value: m.Node, words: list[m.Node], *, is_kept: bool) -> m.Node:
    if is_kept and isinstance(value, m.Name):
        return m.Assign([m.Name(value.name, "write")], joined(words), "??")
    # An empty default only keeps `set -u` quiet, and decides nothing.
    return m.Logical("??", [value, joined(words)]) if words else method(value, "optional")


def _class_in(pattern: Raw) -> str | None:
    """A pattern that is one class of characters reads the same as a regular expression."""
    found = re.fullmatch(r"\[([!^]?)([^][]+)\]", text_of(pattern))
    return found and f"[{'^' * len(found[1])}{found[2]}]"


def _slice(script: Script, value: m.Node, parts: list[Raw]) -> m.Node:
    start, *length = [number_in(script, each) for each in parts if each.is_named] or [m.Literal(0)]
    if length and isinstance(length[0], m.Literal) and length[0].value == 1:
        return m.Index(value, start)
    is_from_start = isinstance(start, m.Literal) and start.value == 0
    if length and not is_from_start:
        value, start = m.Index(value, m.Slice(start)), m.Literal(0)
    return m.Index(value, m.Slice(start, *length[:1]))


def _substitution(script: Script, raw: Raw) -> m.Node:
    match raw.named_children:
        case [only] if only.type == "file_redirect":
            return call("cat", *script.all(only.children_by_field_name("destination")))
    return output_of(script, script.statements(raw.named_children))


EXPANDED: ShellTable = {
    "simple_expansion": _simple,
    "expansion": _braced,
    "command_substitution": _substitution,
    "process_substitution": lambda script, raw: call("<()", _substitution(script, raw)),
}
