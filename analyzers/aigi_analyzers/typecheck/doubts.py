"""Where a value may have another type than ty takes it to, which its message does not say."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence

from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.python.stubs import CLOSED_CLASSES
from aigi_analyzers.linking.references import attributes_set
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, is_call_named, last_name
from aigi_analyzers.semantic.scopes import binder_of, class_of
from aigi_analyzers.semantic.types import kind_of

# These are reported for each member of a union, without a word about the others.
PER_MEMBER = ("not-subscriptable", "not-callable", "not-iterable", "invalid-assignment")
OF_SIGNATURES = (
    *("missing-argument", "unknown-argument", "too-many-positional-arguments"),
    *("parameter-already-assigned", "positional-only-parameter-as-kwarg"),
)
OF_ARGUMENTS = (*OF_SIGNATURES, "invalid-argument-type", "no-matching-overload")
# They give `None` only where they find nothing.
_LOOK_UPS = ("getattr", "next", "get", "pop", "getenv", "match", "search", "fullmatch")
_OF_ITEMS = regex(r"`(?:int|float|bool|str|bytes|None|Literal|sum|str\.join)")
_NAMES_CALLEE = regex(r"__init__`|(?:function|method) `")
_METHOD = regex(r"bound method `(\w+)\.(\w+)`")
_ANY_CLASS = regex(r"type `type[`\[ ]")
# A container takes items of any type at run time, whatever it held before.
_JOINED = regex(
    r"`\+=` is not supported between .*?type `(?:list|deque)\[.*` and `(?!int|float|bool|None|Lit)"
    r"|`[+|]=?` is not supported between .*?type `(list|set|dict)\[.*` and `\1\["
)
_ADDERS = frozenset({"append", "extend", "add", "insert"})
_MOST_HOPS = 3
_MOST_PARTS = 40
_MOST_BINDINGS = 10


def is_too_sure(diagnostic: Diagnostic, on_line: Sequence[m.Node], code: Code) -> bool:
    if diagnostic.code == "invalid-dataclass-field-order":
        return _defaults_are_unsure(on_line[0], code)
    if diagnostic.code in OF_ARGUMENTS and has_spread(on_line):
        return True
    if diagnostic.code in OF_SIGNATURES:
        return (
            callee_may_vary(on_line, code)
            or _may_be_remade(diagnostic, on_line, code)
            or _is_overridden(diagnostic, on_line, code)
            # A node of a syntax tree may be filled in afterwards.
            or any(_is_bare_ast_node(each, code) for each in on_line)
        )
    if diagnostic.code == "missing-attribute":
        uses = (e for e in on_line if isinstance(e, m.Member))
        if any(f"`{e.name}`" in diagnostic.message and _is_remade(e.owner, code) for e in uses):
            return True
    if _JOINED.search(diagnostic.message):
        return True
    is_overload = diagnostic.code == "no-matching-overload"
    is_of_key = "`__getitem__`" in diagnostic.message
    return (
        (diagnostic.code in PER_MEMBER and _may_vary(on_line, code))
        or (diagnostic.code in PER_MEMBER and _unpacks_mixed(on_line, code))
        or ((is_overload or is_of_key) and _reads_mixed(on_line, code))
        or (_is_of_items(diagnostic) and _reads_refilled(on_line, code))
        or ("type `None`" in diagnostic.message and _starts_as_none(on_line, code))
    )


def calls_around(on_line: Sequence[m.Node]) -> list[m.Call]:
    return [each for each in (*on_line, *on_line[0].ancestors()) if isinstance(each, m.Call)]


def _is_remade(variable: m.Node, code: Code) -> bool:
    """A library's base may turn a class's variables into other objects, as an enumeration does."""
    home = code.names.value(variable.owner) if isinstance(variable, m.Member) else None
    bases = home.bases if isinstance(home, m.Class) else ()
    return not all(isinstance(code.names.value(e), m.Class) or is_standard(e, code) for e in bases)


def _is_bare_ast_node(node: m.Node, code: Code) -> bool:
    called = code.called(node) if isinstance(node, m.Call) and not node.arguments else ""
    return called.startswith("ast.") and not called.islower()


def reads_odd_receiver(on_line: Sequence[m.Node], code: Code) -> bool:
    """ty takes a method's first parameter for the instance, whatever it is called."""
    names = (e for e in on_line if isinstance(e, m.Name) and not code.names.is_receiver(e))
    return any(
        isinstance(method := binding.unit, m.Function)
        and method.kind == "method"
        and method.parameters[:1] == [binding.parent]
        and not (method.parameters[0].hint or "staticmethod" in map(last_name, method.decorators))
        for name in names
        for binding in code.names.bindings(name)[:1]
    )


def may_rebind_receiver(method: m.Function, code: Code) -> bool:
    """A decorator that is not the standard library's may pass any object as `self`."""
    marks = (each.uncalled for each in method.decorators)
    return not all(last_name(e) in ("setter", "deleter") or is_standard(e, code) for e in marks)


def may_meet_another_method(diagnostic: Diagnostic, on_line: Sequence[m.Node], code: Code) -> bool:
    """Only the project shows whether a subclass's method takes what the base's does not."""
    if diagnostic.code not in OF_SIGNATURES:
        return False
    callees = [each.callee for each in calls_around(on_line)]
    if not (found := _METHOD.search(diagnostic.message)):
        return "cls" in map(last_name, callees)
    owners = (e.owner for e in callees if isinstance(e, m.Member) and e.name == found[2])
    is_closed = found[1] in CLOSED_CLASSES or found[1].islower()
    return not (is_closed or all(_is_of_known_class(each, found[1], code) for each in owners))


def _is_of_known_class(owner: m.Node, declared: str, code: Code) -> bool:
    """A base may declare a field with a wider type than the one that it is given here."""
    value = code.names.value(owner)
    is_standard = all(each.name != declared for each in code.module.every(m.Class))
    if is_standard and isinstance(owner, m.Name):
        return code.names.is_receiver(owner) or not code.names.is_parameter(value)
    if not isinstance(value, m.Call):
        return isinstance(value, (m.Class, m.Import)) or last_name(value) == declared
    maker = last_name(value.callee)
    return maker == declared or not (isinstance(owner, m.Member) or maker == "cls")


def _is_overridden(diagnostic: Diagnostic, on_line: Sequence[m.Node], code: Code) -> bool:
    """An heir in this source has other parameters, or `super()` may lead to another base."""
    callees = (each.callee for each in calls_around(on_line))
    owners = (each.owner for each in callees if isinstance(each, m.Member))
    home = class_of(on_line[0])
    if home and len(home.bases) > 1 and any(_is_super(each) for each in owners):
        return not all(isinstance(code.names.value(each), m.Class) for each in home.bases)
    found = _METHOD.search(diagnostic.message)
    if not (found and may_meet_another_method(diagnostic, on_line, code)):
        return False
    signatures = {
        tuple(last_name(each.target) for each in unit.parameters)
        for unit in code.module.units
        if unit.name == found[2] and isinstance(unit.parent, m.Class)
        if found[1] in (unit.parent.name, *map(last_name, unit.parent.bases))
    }
    return len(signatures) > 1


def _is_super(node: m.Node) -> bool:
    return isinstance(node, m.Call) and last_name(node.callee) == "super"


def has_spread(nodes: Sequence[m.Node]) -> bool:
    """ty tries the values of `*items` and `**options` against every parameter that is left."""
    calls = calls_around(nodes)
    return any(getattr(e, "operator", "") == "spread" for call in calls for e in call.arguments)


def is_inferred(diagnostic: Diagnostic, on_line: Sequence[m.Node], code: Code) -> bool:
    """The type is ty's inference, and not one that the code spells out. The line may well run."""
    message = diagnostic.message
    if diagnostic.code == "no-matching-overload":
        grown = code.fact(_grown)
        return any(grown[last_name(each)] > 1 for each in _feeding(on_line, code))
    if diagnostic.code == "unsupported-operator" and "`None`" in message:
        is_none = any(_is_surely_none(each, code) for each in on_line)
        return not is_none or _was_tested(on_line, code)
    if "`bytes" in message and any(_is_given_a_look_up(e, code) for e in _feeding(on_line, code)):
        return True
    is_narrowed = "type `None`" in message and _was_tested(on_line, code)
    return is_narrowed or bool(_ANY_CLASS.search(message))


def _is_given_a_look_up(node: m.Node, code: Code) -> bool:
    """For a value that may be `None`, as that of `os.getenv`, ty picks the overload for bytes."""
    given = map(code.names.value, node.arguments if isinstance(node, m.Call) else ())
    return any(is_call_named(e, _LOOK_UPS) for e in given)


def _is_surely_none(node: m.Node, code: Code) -> bool:
    """An operand that is only ever `None`, or is what a call gives."""
    if not isinstance(node.parent, (m.Operator, m.Compare, m.Assign)):
        return False
    value = code.names.value(node)
    is_given = isinstance(value, m.Call) and last_name(value.callee) not in _LOOK_UPS
    return kind_of(node, code) == "nothing" or (is_given and kind_of(value, code) is None)


def _was_tested(on_line: Sequence[m.Node], code: Code) -> bool:
    """An earlier branch for `None` ends in a call, which ty does not know never to return."""
    place = on_line[0]
    names = {each.name for each in on_line if isinstance(each, m.Name)}
    return any(
        not branch.contains(place)
        and not names.isdisjoint(map(last_name, code.module.subtree(branch.test)))
        for branch in code.module.own(place.unit)
        if isinstance(branch, m.Branch) and branch.order < place.order
        if branch.body and isinstance(branch.body[-1], (m.Call, m.Await))
    )


def _grown(code: Code) -> Counter[str]:
    """In how many places each container is added to. ty joins the types of them all."""
    return Counter(last_name(method.owner) for _, method in code.method_calls(_ADDERS))


def is_redeclared(values: Sequence[m.Node], code: Code) -> bool:
    """After a variable is given another type than it declares, ty goes on with the declared one."""
    parts = list(code.module.subtrees(values, _MOST_PARTS))
    for node in _feeding(parts, code, 2 * _MOST_HOPS):
        bindings = code.names.bindings(node)[:_MOST_BINDINGS]
        if len(bindings) > 1 and any(_is_annotated(binder_of(each)) for each in bindings):
            return True
    return False


def _is_annotated(binder: m.Node) -> bool:
    return bool(getattr(binder, "hint", None) or getattr(binder, "annotation", None))


def _defaults_are_unsure(field: m.Node, code: Code) -> bool:
    """A helper may give a `field()` that has no default."""
    home = field.nearest(m.Class)
    earlier = (each for each in (home.body if home else ()) if each.order < field.order)
    values = [code.names.value(e.value) for e in earlier if isinstance(e, m.Assign) and e.value]
    return not any(_is_default(each, code) for each in values) and any(
        isinstance(each, m.Call) and not is_standard(each.callee, code)
        for each in (values or [e.value for e in code.fact(_class_variables) if e.value])
    )


def _is_default(value: m.Node, code: Code) -> bool:
    if not isinstance(value, m.Call):
        return True
    if last_name(value.callee) == "field":
        return any(last_name(each.key).startswith("default") for each in value.keywords)
    return is_standard(value.callee, code)


def is_standard(name: m.Node, code: Code) -> bool:
    is_built_in = code.names.is_free(name)
    return is_built_in or code.names.qualified(name).partition(".")[0] in sys.stdlib_module_names


def _class_variables(code: Code) -> list[m.Assign]:
    bodies = (each for home in code.module.every(m.Class) for each in home.body)
    return [each for each in bodies if isinstance(each, m.Assign) and each.value]


def _fields_set(code: Code) -> set[str]:
    targets = (target for each in code.fact(_class_variables) for target in each.targets)
    return {*map(last_name, targets), *code.fact(attributes_set)}


def callee_may_vary(on_line: Sequence[m.Node], code: Code) -> bool:
    """A function that is kept in a field may be rebound, or be another in a subclass."""
    for call in calls_around(on_line):
        is_variable = isinstance(call.callee, m.Name)
        for each in _feeding([call.callee], code) if is_variable else [call.callee]:
            is_field = isinstance(each, m.Member) and each.name in code.fact(_fields_set)
            if is_field or isinstance(each, (m.Conditional, m.Logical, m.Index)):
                return True
    return False


def _may_be_remade(diagnostic: Diagnostic, on_line: Sequence[m.Node], code: Code) -> bool:
    """A library's decorator may write any `__init__`, and its base add to a generated one."""
    is_generated = not _NAMES_CALLEE.search(diagnostic.message)
    if not (is_generated or "__init__`" in diagnostic.message):
        return False
    line = [
        class_of(each) if last_name(each.callee) == "cls" else code.names.value(each.callee)
        for each in calls_around(on_line)
    ]
    for made in line:
        if not isinstance(made, m.Class) or "__init__" in (
            getattr(e, "name", "") for e in made.body
        ):
            continue
        if not all(is_standard(each.uncalled, code) for each in made.decorators):
            return True
        for base in (each.owner if isinstance(each, m.Index) else each for each in made.bases):
            if isinstance(own := code.names.value(base), m.Class):
                line += [own] * (own not in line)
            elif is_generated and not is_standard(base, code):
                return True
    return False


def _reads_mixed(on_line: Sequence[m.Node], code: Code) -> bool:
    """ty gives each field of a record the types of all, and `map` those of every overload."""
    for node in _feeding(on_line, code):
        match node:
            case m.Index(owner, m.Literal(str())) if kind_of(owner, code) not in ("text", "list"):
                return True
            case m.Call(m.Member(_, "get")):
                return True
            case m.Call(m.Name("map" | "filter"), [m.Member() | m.Literal(None), *_]):
                return True
    return False


def _is_of_items(diagnostic: Diagnostic) -> bool:
    """The offending type is one that a container's items might have."""
    is_of_type = diagnostic.code not in OF_SIGNATURES and not diagnostic.message.startswith(
        "Cannot assign"
    )
    return is_of_type and bool(_OF_ITEMS.search(diagnostic.message))


def _reads_refilled(on_line: Sequence[m.Node], code: Code) -> bool:
    """After `row[i] = int(row[i])`, ty still takes the items for what they first were."""
    refilled = code.fact(_refilled)
    named = (each for each in _feeding(on_line, code) if not isinstance(each, m.Literal))
    return bool(refilled) and any(last_name(each) in refilled for each in named)


def _feeding(on_line: Sequence[m.Node], code: Code, hops: int = _MOST_HOPS) -> Iterator[m.Node]:
    """The line's nodes, and those that its variables got their values from."""
    nodes = list(on_line)
    for _ in range(hops):
        yield from nodes
        bindings = (
            binding
            for each in nodes
            if isinstance(each, m.Name)
            for binding in code.names.bindings(each)[:_MOST_BINDINGS]
        )
        holders = dict.fromkeys(map(binder_of, bindings))
        sources = (getattr(h, "iterable", None) or getattr(h, "value", None) for h in holders)
        nodes = [
            part for each in sources if each for part in code.module.subtree(each)[:_MOST_PARTS]
        ]
        del nodes[_MOST_PARTS * _MOST_BINDINGS :]


def _refilled(code: Code) -> set[str]:
    """The containers that have an item replaced."""
    found = set()
    for assign in code.module.every(m.Assign):
        for target in (part for each in assign.targets for part in (each, *each.children)):
            owner = target
            while isinstance(owner, m.Index):
                owner = owner.owner
            if owner is not target:
                found.add(last_name(owner))
    return found - {""}


def _may_vary(on_line: Sequence[m.Node], code: Code) -> bool:
    """Whether all that the line indexes, walks or calls could hold values of several types."""
    held = [part for each in on_line for part in taken_apart(each)]
    return not held or not all(_is_settled(each, code) for each in held)


def items_unpacked(node: m.Node) -> list[m.Node]:
    """The container whose items it takes apart in their turn."""
    match node:
        case m.Loop(iterable=m.Node() as whole, target=m.Collection()):
            return [whole]
        case m.Assign([m.Collection(items=parts)], m.Node() as whole):
            return [whole] if m.Collection in map(type, parts) else []
    return []


def _unpacks_mixed(on_line: Sequence[m.Node], code: Code) -> bool:
    """ty gives each place of a list such as `[0, (1, 2)]` the types of all."""
    wholes = (whole for each in on_line for whole in items_unpacked(each))
    parts = list(code.module.subtrees(wholes, _MOST_PARTS))
    lists = (each for each in _feeding(parts, code) if isinstance(each, m.Collection))
    values = ([e.value if isinstance(e, m.Entry) else e for e in each.items] for each in lists)
    return any(len({kind_of(e, code) for e in each[:_MOST_PARTS]}) > 1 for each in values)


def taken_apart(node: m.Node) -> list[m.Node]:
    match node:
        case (
            m.Index(part)
            | m.Loop(iterable=m.Node() as part)
            | m.Assign([m.Collection()], m.Node() as part)
            | m.Call(m.Name() | m.Literal() | m.Index() as part)
        ):
            return [part]
    return []


def _is_settled(node: m.Node, code: Code) -> bool:
    if isinstance(node, m.Member):
        return False
    match value := code.names.value(node):
        case m.Name():
            holders = [binder_of(each) for each in code.names.bindings(value)]
            is_default = any(isinstance(h, m.Parameter) and h.optional for h in holders)
            is_sum = all(isinstance(h, m.Assign) and h.operator != "=" for h in holders[1:])
            return not is_default and is_sum and not any(isinstance(h, m.Loop) for h in holders)
        case m.Call(callee) if last_name(callee) in _LOOK_UPS:
            return False
    return not isinstance(value, (m.Index, m.Member, m.Conditional, m.Logical))


def _starts_as_none(on_line: Sequence[m.Node], code: Code) -> bool:
    """A field, or a module's variable, that is `None` until some other code fills it in."""
    for node in on_line:
        is_shared = isinstance(node, m.Name) and any(
            each.unit is not node.unit and isinstance(each.parent, m.Assign)
            for each in code.names.bindings(node)[:_MOST_BINDINGS]
        )
        is_field = isinstance(node, m.Member) and (
            code.names.is_receiver(node.owner) or isinstance(node.parent, (m.Member, m.Index))
        )
        if is_shared or is_field:
            return True
    return False
