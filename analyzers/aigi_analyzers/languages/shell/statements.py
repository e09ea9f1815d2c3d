"""Lower compound commands, assignments and declarations."""

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.shell.chains import CHAINS, as_test, chain
from aigi_analyzers.languages.shell.conditions import test_command
from aigi_analyzers.languages.shell.script import (
    Script,
    ShellTable,
    call,
    fixed,
    function_definition,
    method,
    status,
)
from aigi_analyzers.languages.shell.words import (
    EXPANDED,
    WORDS,
    index_of,
    is_pattern,
    items,
    joined,
    sequence,
    unspread,
)
from aigi_analyzers.languages.treesitter.dispatch import group, has_token, placed, text_of
from aigi_analyzers.languages.treesitter.expressions import as_target
from aigi_analyzers.languages.treesitter.statements import block

_CLAUSES = ("elif_clause", "else_clause")


def assignment(script: Script, raw: Raw, flags: str = "") -> m.Node:
    name = raw.child_by_field_name("name")
    is_item = name is not None and name.type == "subscript"
    target = index_of(script, name) if name and is_item else m.Name(f"${text_of(name)}")
    value, adds = _value(script, raw.child_by_field_name("value"), flags), has_token(raw, "+=")
    match target, value:
        case _, m.Collection("list", added) if adds:
            return method(target, "push", *added)
        case m.Name(variable), m.Literal() as text:
            script.texts[variable] = text
    return m.Assign([as_target(target, "write")], value, "+" if adds else "=")


def _value(script: Script, raw: Raw | None, flags: str) -> m.Node:
    if raw is None or raw.type != "array":
        return script.node(raw) if raw else m.Literal("")
    if "A" in flags:
        members = (each for each in raw.named_children if each.type != "comment")
        return m.Collection("map", [_entry(script, each) for each in members])
    return m.Collection("list", items(script, raw.children))


def declaration(script: Script, raw: Raw) -> m.Node:
    """`local`, `declare`, `typeset`, `readonly` and `export`."""
    word, texts = raw.children[0].type, {each: text_of(each) for each in raw.named_children}
    letters = set("".join(each for each in texts.values() if each[:1] == "-"))
    flags = "".join(sorted(letters)) + "r" * (word == "readonly")
    is_local = word not in ("export", "readonly") and "g" not in flags
    declared = (each for each, text in texts.items() if text[:1] != "-")
    statements = [placed(_declared(script, e, flags, is_local=is_local), e) for e in declared]
    for statement in statements:
        _qualify(statement, raw, flags, is_local=is_local)
    return group(statements or [placed(call(word), raw)])


def _qualify(statement: m.Node, raw: Raw, flags: str, *, is_local: bool) -> None:
    if isinstance(statement, m.Assign):
        statement.constant = "r" in flags and statement.value is not None
        statement.annotation = _type(flags)
        # `readonly` in a function sets a variable of the whole script.
        is_top = raw.parent is not None and raw.parent.type == "program"
        is_new = is_local or (statement.constant and is_top)
        as_target(statement.targets[0], "declare" if is_new else "write")


def _declared(script: Script, raw: Raw, flags: str, *, is_local: bool) -> m.Node:
    if raw.type == "variable_assignment":
        return assignment(script, raw, flags)
    if raw.type != "variable_name":
        return call("declare", script.node(raw))
    name = m.Name(f"${text_of(raw)}")
    if not is_local or not {"f", "F", "p"}.isdisjoint(flags):
        return m.Opaque("export", [name])
    empty = m.Collection("map" if "A" in flags else "list", []) if "a" in flags.lower() else None
    return m.Assign([name], empty)


def _type(flags: str) -> str | None:
    kinds = {"A": "map", "a": "array", "i": "integer"}
    return next((kind for flag, kind in kinds.items() if flag in flags), None)


def _entry(script: Script, raw: Raw) -> m.Node:
    """`[key]=value`, which the grammar reads as one word."""
    pieces = raw.named_children
    cut = next((n for n, each in enumerate(pieces) if each.text == b"]"), 0)
    key, value = script.all(pieces[1:cut]), script.all(pieces[cut + 1 :])
    if value and isinstance(first := value[0], m.Literal):
        first.value = str(first.value).removeprefix("=")
    return placed(m.Entry(joined(key), joined(value)), raw)


def _test(script: Script, raws: list[Raw]) -> m.Node:
    """Of several commands, the last decides."""
    *before, last = script.all(each for each in raws if each.is_named) or [m.Literal(True)]
    match test := as_test(last):
        case m.Call(m.Name("false"), []):
            test = m.Literal(False)
    return m.Scoped([], [*before, status(test)]) if before else test


def _branch(script: Script, raw: Raw) -> m.Branch:
    children = raw.children
    then = next((n for n, each in enumerate(children) if each.type == "then"), len(children))
    test = _test(script, children[:then])
    body = script.statements(e for e in children[then:] if e.is_named and e.type not in _CLAUSES)
    line = raw.start_point.row + 1
    return at(m.Branch(test, body), line, getattr(body[-1], "end_line", line) if body else line)


def _if(script: Script, raw: Raw) -> m.Node:
    heads = [raw, *(each for each in raw.children if each.type == "elif_clause")]
    branches = [_branch(script, each) for each in heads]
    last = next((each for each in raw.children if each.type == "else_clause"), None)
    return m.If(branches, script.statements(last.named_children) if last else None)


def _while(script: Script, raw: Raw) -> m.Node:
    test, body = _test(script, raw.children_by_field_name("condition")), script.block(raw, "body")
    if raw.children[0].type == "until":
        return m.Loop("while", test=m.Operator("not", [test]), body=body)
    # `read x || [ -n "$x" ]` also takes a last line that has no line break.
    is_either = isinstance(test, m.Logical) and test.operator == "or"
    first, *others = test.operands if isinstance(test, m.Logical) and is_either else [test]
    match first:
        case m.Assign([target], m.Call(m.Name("read" | "getopts")) as lines):
            return m.Loop("each", iterable=lines, target=target, filters=others, body=body)
    return m.Loop("while", test=test, body=body)


def _for(script: Script, raw: Raw) -> m.Node:
    words = items(script, raw.children_by_field_name("value"))
    iterable: m.Node = m.Collection("list", words) if words else script.arguments.all()
    if len(words) == 1 and unspread(words[0]) is not words[0]:
        iterable = unspread(words[0])
    target = m.Name(f"${text_of(raw.child_by_field_name('variable'))}", "write")
    return m.Loop("each", iterable=iterable, target=target, body=script.block(raw, "body"))


def _counted(script: Script, raw: Raw) -> m.Node:
    start, test, step = map(raw.children_by_field_name, ("initializer", "condition", "update"))
    return m.Loop(
        "counted",
        start=[sequence(script, [each]) for each in start if each.is_named],
        test=sequence(script, test) if test else None,
        step=sequence(script, step) if step else None,
        body=script.block(raw, "body"),
    )


def _case(script: Script, raw: Raw) -> m.Node:
    subject = script.field(raw, "value")
    clauses = (each for each in raw.children if each.type == "case_item")
    return m.Switch(subject, [placed(_clause(script, each), each) for each in clauses])


def _clause(script: Script, raw: Raw) -> m.Case:
    patterns = raw.children_by_field_name("value")
    tests = script.all(patterns)
    body = script.statements(each for each in raw.named_children if each not in patterns)
    if any(map(_takes_all, patterns)):
        return m.Case(None, None, body, is_default=True)
    if any(map(is_pattern, patterns)):
        # A pattern lets through values that are not listed, as a type does in other languages.
        return m.Case(m.Opaque("pattern", [m.Name("*"), *tests]), None, body)
    is_plain = len(tests) == 1 and fixed(tests[0]) and not raw.child_by_field_name("fallthrough")
    return m.Case(tests[0] if is_plain else m.Opaque("pattern", tests), None, body)


def _takes_all(pattern: Raw) -> bool:
    """The grammar may cut one pattern in pieces, as it does `*"text"*`."""
    sides = (pattern.prev_sibling, pattern.next_sibling)
    return pattern.text == b"*" and not any(each and each.is_named for each in sides)


def _compound(script: Script, raw: Raw) -> m.Node:
    if raw.children[0].type != "((":
        return block(script, raw)
    value = sequence(script, raw.named_children)
    return value if isinstance(value, m.Assign) else status(value)


TABLE: ShellTable = {
    **WORDS,
    **EXPANDED,
    **dict.fromkeys(CHAINS, chain),
    "arithmetic_expansion": lambda script, raw: sequence(script, raw.named_children),
    "test_command": lambda script, raw: status(test_command(script, raw)),
    "if_statement": _if,
    "while_statement": _while,
    "for_statement": _for,
    "c_style_for_statement": _counted,
    "case_statement": _case,
    "compound_statement": _compound,
    "do_group": block,
    "subshell": lambda script, raw: m.Scoped([], script.statements(raw.named_children)),
    "function_definition": function_definition,
    "variable_assignment": assignment,
    "variable_assignments": block,
    "declaration_command": declaration,
    "unset_command": lambda script, raw: call("unset", *script.all(raw.named_children)),
    "ERROR": lambda script, raw: m.Opaque("ERROR", script.statements(raw.named_children)),
}
