"""Names that a source may use, or gives to others, with no import between them."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, last_name

ANY_NAME = "*"
"""Provided by the settings of a tool that imports whatever the files of its folder use."""

_DIRECTIVE = re.compile(r"globals?\s+(.*)", re.DOTALL)
_LISTED = re.compile(r"([\w$]+)(?:\s*:\s*\w+)?")


def provided_by(code: Code) -> frozenset[str]:
    """The globals that it declares, sets, or tells a bundler or a linter of."""
    naming = code.knowledge.naming
    if naming.builtins is None:
        return frozenset(_installed_by_gettext(code))
    used = {each.module.partition("/")[0] for each in code.module.every(m.Import)}
    brought = [name for package, name in naming.global_setters.items() if package in used]
    used.update(each.name for each in code.module.every(m.Name))
    brought += [ANY_NAME] * (not used.isdisjoint(naming.auto_importers))
    return frozenset((*code.module.ambient, *_set_globally(code), *_configured(code), *brought))


def given_to(code: Code) -> frozenset[str]:
    """The globals that its runtime has, or that it says it is given."""
    naming = code.knowledge.naming
    given = set(provided_by(code))
    for name in code.module.every(m.Name):
        if name.name in naming.environments and not code.names.bindings(name):
            given |= naming.environments[name.name]
    # In an answer, a comment would be a free way to call a helper that does not exist.
    for comment in code.module.comments if code.source.context is None else ():
        if directive := _DIRECTIVE.match(comment.text):
            given.update(_LISTED.findall(directive[1].partition("--")[0]))
    for call in code.module.every(m.Call):
        # A call for its effect alone, as the file loads.
        is_installer = last_name(call.callee) in naming.global_installers
        given.update([ANY_NAME] * (is_installer and call.parent is code.module.units[0]))
    return frozenset(given)


def _installed_by_gettext(code: Code) -> Iterator[str]:
    """The module and each of its translations have an `install`, which adds to the built-ins."""
    if any(each.module == "gettext" for each in code.module.every(m.Import)):
        for call in (e for e in code.module.every(m.Call) if last_name(e.callee) == "install"):
            texts = (code.names.text(each) or "" for each in code.module.subtree(call))
            yield from ("_", *(each for each in texts if each.endswith("gettext")))


def _set_globally(code: Code) -> Iterator[str]:
    owners = code.knowledge.naming.global_objects | {"self"}
    for assign in code.module.every(m.Assign):
        for target in assign.targets:
            match target:
                case m.Member(m.Name(owner), name) | m.Index(m.Name(owner), m.Literal(str(name))):
                    yield from [name] * (owner in owners)
    for call in code.module.every(m.Call):
        match call.callee, call.arguments:
            case m.Member(_, "assign"), [m.Name(owner), m.Collection() as held] if owner in owners:
                yield from _keys(held)
            case m.Member(_, "defineProperty"), [m.Name(owner), m.Literal(str(name)), *_]:
                yield from [name] * (owner in owners)


def _configured(code: Code) -> Iterator[str]:
    settings = code.knowledge.naming.global_settings
    for held in code.module.every(m.Collection):
        match held.parent:
            case m.Entry(m.Literal(str(key))) | m.Call(m.Name(key) | m.Member(_, key)):
                yield from _keys(held) if key in settings else ()


def _keys(held: m.Collection) -> Iterator[str]:
    for each in held.items:
        match each:
            case m.Entry(m.Literal(str(key))):
                yield key


def star_imports(code: Code) -> list[str]:
    """The modules that it takes every name from."""
    return [each.module for each in code.module.every(m.Import) if "*" in each.members]
