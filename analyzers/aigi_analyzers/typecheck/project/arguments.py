"""Whether a call that ty refuses meets the signature that ty held it to."""

import ast
import re
from collections.abc import Sequence

from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.python.stubs import CLOSED_CLASSES
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import last_name
from aigi_analyzers.semantic.scopes import class_of
from aigi_analyzers.typecheck.doubts import calls_around
from aigi_analyzers.typecheck.project.definitions import Definition, Definitions
from aigi_analyzers.typecheck.project.members import is_nearly

DISCARDED = "pydantic-discarded-extra-argument"
_CALLEE = regex(r"(?:of|to) (function |bound method |class |constructor )?`([\w.]+)`(?::|$)")
_KEYWORD = regex(r"(?:Extra a|A)rguments? `+(\w+)`")
# By these a model takes other arguments than its fields.
_REWORKING = regex(r"alias|(?:model|root)_validator|table\s*=|Settings|__init__|extra\b")
# attrs drops the underscore of a private field's argument.
_REMAKING = regex(r"__new__|__init_subclass__|alias\s*=|@\w+\.default|(?m:^    _\w+: )")


def is_really_refused(
    diagnostic: Diagnostic, on_line: Sequence[m.Node], definitions: Definitions
) -> bool:
    kind, name = found.groups() if (found := _CALLEE.search(diagnostic.message)) else ("", "")
    owner, _, method = name.rpartition(".")
    path, keyword = diagnostic.path, _KEYWORD.match(diagnostic.message)
    calls = calls_around(on_line)
    if keyword:
        calls = [e for e in calls if any(last_name(k.key) == keyword[1] for k in e.keywords)]
    if kind == "function " and not owner:
        targets = (each for each in calls if last_name(each.callee) == name)
        meant = list(
            {each: 0 for call in targets for each in named_by(call.callee, path, definitions)}
        )
        is_sure = len(meant) == 1 and _is_plain_function(meant[0], definitions)
    elif owner and method not in ("__init__", "__new__"):
        meant = list(definitions.classes_named(owner, path))
        is_sure = all(_is_final(each, method, definitions) for each in meant)
    else:
        named = (each for call in calls for each in named_by(call.callee, path, definitions))
        meant = [each for each in named if isinstance(each.node, ast.ClassDef)]
        is_sure = bool(meant) and all(_is_made_plainly(each, definitions) for each in meant)
        is_sure &= not any(_may_be_left_out(diagnostic, each, definitions) for each in meant)
        if any(last_name(each.callee) == "cls" for each in calls):
            makers = (e for each in meant for e in definitions.methods(each, "__init__"))
            is_sure &= len({repr(_parameters(each)) for each in makers}) < 2
        if owner == "object" and any(_is_decorated(each, definitions) for each in meant):
            # ty has not seen the package that generates the constructor.
            return False
        meant = meant or list(definitions.classes_named(owner, path) if owner else ())
    if not meant:
        return bool(keyword) and owner in CLOSED_CLASSES
    return is_sure or bool(keyword and all(_is_misspelt(keyword[1], e, definitions) for e in meant))


def _may_be_left_out(diagnostic: Diagnostic, made: Definition, definitions: Definitions) -> bool:
    """Before its second version, pydantic gave a default to any field that may be `None`."""
    ancestry = definitions.ancestry(made)
    if diagnostic.code != "missing-argument" or not ancestry.is_validating:
        return False
    fields = re.findall(r"`(\w+)`", diagnostic.message)
    loose = (rf"\b{each}\s*:.*\b(?:Optional|None|Any|default)" for each in fields)
    return all(re.search(each, ancestry.text) for each in loose)


def _is_decorated(made: Definition, definitions: Definitions) -> bool:
    return any(each.node.decorator_list for each in definitions.ancestry(made).classes)


def _is_misspelt(keyword: str, callee: Definition, definitions: Definitions) -> bool:
    """No wrapper or subclass is likely to take it. An alias may differ in case or underscores."""
    family = (callee, *definitions.heirs(callee))
    nodes = [e.node for each in family for e in definitions.ancestry(each).classes]
    words = {each.arg for node in nodes for each in ast.walk(node) if isinstance(each, ast.arg)}
    fields = (each for node in nodes for each in node.body if isinstance(each, ast.AnnAssign))
    words.update(ast.unparse(each.target) for each in fields)
    marks = (each for node in nodes for each in ast.walk(node) if isinstance(each, ast.Constant))
    if any(each.value == keyword for each in marks):
        return False
    folded = {each.replace("_", "").lower() for each in words}
    return keyword.replace("_", "").lower() not in folded and is_nearly(keyword, words)


def named_by(node: m.Node, path: str, definitions: Definitions) -> list[Definition]:
    steps = []
    while isinstance(node, m.Member):
        steps.append(node.name)
        node = node.owner
    if not isinstance(node, m.Name):
        return []
    if node.name == "cls" and not steps and (home := class_of(node)):
        return [
            e
            for own in definitions.resolve(home.name, path)
            for e in (own, *definitions.heirs(own))
        ]
    dotted = definitions.qualified(".".join([node.name, *reversed(steps)]), path)
    return definitions.resolve(dotted, path)


def _is_plain_function(function: Definition, definitions: Definitions) -> bool:
    """A decorator may declare that it changes nothing, and yet supply or rename an argument."""
    has_stub = definitions.text(f"{function.path}i") is not None
    return definitions.is_as_written(function) and not has_stub


def _is_final(owner: Definition, name: str, definitions: Definitions) -> bool:
    """The object may be of a subclass, whose method takes more."""
    own = definitions.methods(owner, name)
    if len(own) != 1 or not _is_plain_function(own[0], definitions):
        return False
    if not (definitions.ancestry(owner).is_plain or _is_bound_as_usual(own[0])):
        return False
    overrides = (e for heir in definitions.heirs(owner) for e in definitions.methods(heir, name))
    return all(_parameters(each) == _parameters(own[0]) for each in overrides)


def _is_bound_as_usual(method: Definition) -> bool:
    """A metaclass may take a method with no receiver for a declaration, as an interface's does."""
    if isinstance(method.node, ast.ClassDef) or method.node.decorator_list:
        return True
    given = method.node.args
    return any(each.arg == "self" for each in (*given.posonlyargs, *given.args))


def _parameters(function: Definition) -> object:
    if isinstance(function.node, ast.ClassDef):
        return None
    given = function.node.args
    names = [each.arg for each in ast.walk(given) if isinstance(each, ast.arg)]
    return names, len(given.defaults), given.kw_defaults.count(None)


def _is_made_plainly(made: Definition, definitions: Definitions) -> bool:
    ancestry = definitions.ancestry(made)
    if ancestry.is_validating:
        bases = " ".join(ast.unparse(e) for each in ancestry.classes for e in _bases_of(each))
        return ancestry.is_plain and not _REWORKING.search(f"{bases} {ancestry.text}")
    makers = (e for each in ancestry.classes for e in definitions.methods(each, "__init__"))
    return (
        ancestry.is_plain
        and not _REMAKING.search(ancestry.text)
        and all(_is_plain_function(each, definitions) for each in makers)
    )


def _bases_of(owner: Definition) -> list[ast.expr]:
    return owner.node.bases if isinstance(owner.node, ast.ClassDef) else []
