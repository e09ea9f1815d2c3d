"""What the compiler is sure to refuse, as far as one file shows it."""

import re
from collections import Counter
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module, Refusal, blocks_in
from aigi_analyzers.languages.treesitter.expressions import name_of
from aigi_analyzers.source import Source

_VALUE_TYPES = re.compile(r"[iuf](?:\d+|size)|bool|char|str|String|Vec|Option|Result|array|tuple")
_OWNED = frozenset("Vec String VecDeque HashMap HashSet BTreeMap BTreeSet BinaryHeap".split())
_CHANGES = frozenset("push push_str push_back insert pop remove clear sort extend".split())
# Declared so, or else a reference or a cell, which the tree does not show.
_MUTABLE = re.compile(
    r"(?<![&\w])mut\s+(\w+)|\*\s*(\w+)\s*[-+*/%|&^]?="
    r"|\b(\w+)\s*(?::[^=;]{0,80})?=\s*(?:&|\w+::new\(\w)|\b(\w+)\s*\.\s*borrow_mut"
)
_PRELUDE = frozenset(
    "self super crate trait range array drop size_of size_of_val align_of align_of_val".split()
)
# Any of these may define names that the tree does not show.
_HIDES_NAMES = re.compile(
    r"::\s*\*|[{,]\s*\*|macro_rules|\bextern\b|\w\s*@\s|^\s*[\w:]+!\s*\{", re.M
)
_TYPE = re.compile(r"\b(?:struct|enum|union|type)\s+(\w+)")
_IDLE = (m.Name, m.Operator, m.Literal, m.Compare, m.Logical, m.Collection, m.Template, m.Index)


def refusals_of(module: Module, source: Source) -> list[Refusal]:
    lines = source.text.split("\n")
    found: list[Refusal] = []
    # A crate's own `HashMap` may well be changed through a shared reference.
    foreign = (each.aliases for each in module.every(m.Import) if each.module != "std")
    owned = _OWNED.difference(*foreign, (each.name for each in module.every(m.Class)))
    for unit in module.units[1:]:
        if unit.kind != "value" and unit.unit.parent is None:
            text = "\n".join(lines[unit.line - 1 : unit.end_line])
            found += _frozen(module, unit, set(map("".join, _MUTABLE.findall(text))), owned)
            found += _without_result(unit) if "#[cfg" not in text else ()
    if source.context is None and _shows_every_name(module, source.text):
        found += _undefined(module)
    return sorted(found, key=lambda each: each.line)


def _shows_every_name(module: Module, text: str) -> bool:
    """An `impl` of a type that is nowhere to be seen is written for a harness to complete."""
    known = set(_TYPE.findall(text)).union(*(each.aliases for each in module.every(m.Import)))
    is_whole = all(each.name in known or each.bases for each in module.every(m.Class))
    has_macros = any(isinstance(each, m.Call) for each in module.root.body)
    return is_whole and not has_macros and not _HIDES_NAMES.search(text)


def _frozen(
    module: Module, unit: m.Function, mutable: set[str], owned: frozenset[str]
) -> Iterator[Refusal]:
    """Changes to a variable that is declared once, with a value and without `mut`."""
    nodes = module.subtree(unit)
    frozen = {each.name for each in _declared_once(nodes) if _is_owned(each, owned)} - mutable
    for node in nodes if frozen else ():
        changed = _changed_by(node)
        if isinstance(changed, m.Name) and changed.name in frozen and changed not in module.forced:
            frozen.remove(changed.name)
            yield Refusal(node.line, f"`{changed.name}` is changed, and is not declared `mut`")


def _declared_once(nodes: list[m.Node]) -> list[m.Name]:
    declared = [each for each in nodes if type(each) is m.Name and each.use == "declare"]
    counts = Counter(each.name for each in declared)
    return [each for each in declared if counts[each.name] == 1 and each.name.islower()]


def _is_owned(variable: m.Name, owned: frozenset[str]) -> bool:
    value = variable.parent.value if isinstance(variable.parent, m.Assign) else None
    if isinstance(value, m.Call):
        return value.constructs and isinstance(value.callee, m.Name) and value.callee.name in owned
    return isinstance(value, m.Literal) and value.value is not None


def _changed_by(node: m.Node) -> m.Node | None:
    if isinstance(node, m.Assign) and getattr(node.targets[0], "use", "") == "write":
        return node.targets[0]
    is_change = isinstance(node, m.Member) and node.name in _CHANGES
    return node.children[0] if is_change else None


def _without_result(unit: m.Function) -> Iterator[Refusal]:
    if not (unit.body and unit.results and _VALUE_TYPES.fullmatch(unit.results[0])):
        return
    *earlier, last = unit.body
    if any(isinstance(each, (m.Return, m.Throw)) for each in earlier):
        return
    is_open = isinstance(last, m.If) and last.otherwise is None
    is_loop = isinstance(last, m.Loop) and not isinstance(last.test, m.Literal)
    if isinstance(last, _IDLE):
        yield Refusal(last.line, f"the `;` keeps this from being the result of `{unit.name}`")
    elif is_open or is_loop:
        yield Refusal(last.line, f"`{unit.name}` can end without a result")


def _undefined(module: Module) -> Iterator[Refusal]:
    names = module.every(m.Name)
    known = {each.name for each in names if each.use == "declare"}
    known.update(_PRELUDE, (each.name for each in module.units))
    known.update(name for each in module.every(m.Import) for name in each.aliases)
    known.update(each.name for each in names if _may_be_defined_by(each.parent))
    for each in names:
        is_variable = each.name.islower() and each.name.isidentifier()
        if is_variable and each.name not in known and _needs_value(each):
            known.add(each.name)
            yield Refusal(each.line, f"`{each.name}` is not defined")


def _may_be_defined_by(holder: m.Node | None) -> bool:
    """A macro that stands as a statement may make an item of a name that it is handed."""
    if not (isinstance(holder, m.Call) and name_of(holder.callee).endswith("!")):
        return False
    return any(holder in block for block in blocks_in(holder.parent or holder))


def _needs_value(name: m.Name) -> bool:
    """The start of a path is a module, and a macro or an attribute may give a name any meaning."""
    if isinstance(name.parent, (m.Member, m.Class)):
        return False
    node: m.Node = name
    for around in name.ancestors():
        is_macro = isinstance(around, m.Call) and name_of(around.callee).endswith("!")
        if is_macro or isinstance(around, m.Opaque) or node in getattr(around, "decorators", ()):
            return False
        node = around
    return True
