"""Whether a member that ty cannot find is really missing."""

import re
from collections.abc import Iterable, Iterator, Set
from difflib import get_close_matches
from functools import cache, cached_property
from typing import Literal

from aigi_analyzers.knowledge.python.stubs import BUILT_IN_MEMBERS, CLOSED_CLASSES
from aigi_analyzers.regexes import regex
from aigi_analyzers.typecheck.project.definitions import INSTALLED, Definition, Definitions
from aigi_analyzers.typecheck.project.layout import Layout

Absence = Literal["sure", "likely"] | None

_ASSIGNED = regex(r"\.(?<!\bself\.)(\w+)[ \t]*(?::[^=\n]{1,80})?=(?!=)")
_BY_TEXT = (
    regex(r"""attr\([^"'\n]{1,80}+["'](\w+)["']"""),
    regex(r"""backref[=(\s]{1,30}+["'](\w+)["']"""),
)
_LEVEL = regex(r"""["']([A-Z_]+)["']""")
# Any use of a word but as a member: a definition, a keyword, a key or a variable.
_NO_MEMBER = regex(r"(?<![\w.])\w+")
_OPENS_MODULE = regex(r"__getattr__|globals\(|locals\(|vars\(|setattr\(|sys\.modules|exec\(")
# Apart, each starts with fixed text, which is sought many times faster.
_DECLARED = (
    regex(r"\n    (?:async )?def (\w+)\((?:self|cls)"),
    regex(r"\n    (\w++) ?[:=]"),
    regex(r"self\.(\w++) = "),
)
_LEAST_LIKENESS = 0.8


class Members:
    def __init__(self, definitions: Definitions, layout: Layout) -> None:
        self._definitions, self._layout = definitions, layout
        self._may_have = cache(self._is_found_near)

    def absence(self, types: list[str], name: str, path: str, *, is_called: bool) -> Absence:
        """From an object of any of the types, as ty names them."""
        if not types:
            return None
        verdicts = set()
        for each in types:
            verdicts.add(self._from_type(each, name, path, is_called))
            if None in verdicts:
                return None
        return "likely" if "likely" in verdicts else "sure"

    def may_be_on_anything(self, name: str) -> bool:
        return name.startswith("__") or name in self._added

    def may_have(self, owner: Definition, name: str) -> bool:
        return name in self._added or self._may_have(owner, name)

    def is_declared(self, name: str) -> bool:
        """By any class of the project."""
        return name in self.declared

    def _from_type(self, told: str, name: str, path: str, is_called: bool) -> Absence:
        """Several classes may have that name. A near miss shows which is meant."""
        namesakes = []
        for owner in self._definitions.classes_named(told, path):
            if self._may_have(owner, name):
                return None
            namesakes.append(owner)
        # Stubs leave private members out.
        is_private = name.startswith("_") and name[1:] not in BUILT_IN_MEMBERS
        if not namesakes:
            # A member that another type has shows a loose annotation, more often than a fault.
            is_closed = told in CLOSED_CLASSES and name not in BUILT_IN_MEMBERS
            return "sure" if is_closed and not (is_private or name in self._words) else None
        if meant := [each for each in namesakes if self.is_misspelt(each, name)]:
            return "sure" if all(map(self._is_closed, meant)) else "likely"
        if is_private and any(self._definitions.ancestry(e).has_stubbed_base for e in namesakes):
            return None
        is_sure = all(self._is_closed(e) and self._is_finished(e, is_called) for e in namesakes)
        return "sure" if is_sure else None

    def is_absent_from_module(self, module: str, name: str, path: str) -> bool:
        """Its text, and that of all that it takes every name from, does not hold the word."""
        homes = [self._definitions.module(module, path)]
        for home in homes:
            text = (self._definitions.text(home) or "") if home else ""
            words = set(re.findall(r"\w+", text))
            is_open = _OPENS_MODULE.search(text) and not is_nearly(name, words)
            if not home or is_open or name in words:
                return False
            stars = re.findall(r"from\s+([\w.]+)\s+import\s+\*", text)
            homes += {self._definitions.module(each, home) for each in stars}.difference(homes)
        is_submodule = self._definitions.module(f"{module}.{name}", path) is not None
        return not (is_submodule or self.may_be_on_anything(name))

    def is_installed(self, module: str, path: str) -> bool:
        return (self._definitions.module(module, path) or "").startswith(INSTALLED)

    def _is_found_near(self, owner: Definition, name: str) -> bool:
        holders = (each for each in self._family(owner) if self._definitions.may_have(each, name))
        if "Mixin" in owner.node.name or any(holders):
            return True
        return any(
            name.startswith("_") or self._definitions.package_mentions(each.package, name)
            for each in self._installed(owner)
        )

    def is_misspelt(self, owner: Definition, name: str) -> bool:
        return is_nearly(name, self._definitions.members(owner)) and name not in self._words

    def _is_closed(self, owner: Definition) -> bool:
        return all(self._definitions.ancestry(each).is_closed for each in self._family(owner))

    def _is_finished(self, owner: Definition, is_called: bool) -> bool:
        """Plug-ins and middleware add to a library's objects, though seldom a method."""
        return all(is_called and not self._is_open_to_more(e) for e in self._installed(owner))

    def _family(self, owner: Definition) -> Iterator[Definition]:
        yield owner
        yield from self._definitions.heirs(owner)

    def _installed(self, owner: Definition) -> list[Definition]:
        return [each for each in self._definitions.ancestry(owner).classes if each.package]

    def _is_open_to_more(self, installed: Definition) -> bool:
        """A model puts a value in place of its field, and a module may fill its classes in."""
        text = self._definitions.text(installed.path) or ""
        is_unread = not self._definitions.package_files(installed.package)
        return installed.node.name.endswith("Field") or "setattr(" in text or is_unread

    @cached_property
    def _added(self) -> set[str]:
        return _added_in(self._layout.texts.values())

    @cached_property
    def declared(self) -> set[str]:
        return _declared_in(self._layout.texts.values())

    @cached_property
    def _words(self) -> set[str]:
        return _words_in(self._layout.texts.values())


def uses_in(text: str, names: Set[str]) -> list[set[str]]:
    """All that a file adds to what `Members` knows of these names."""
    return [way([text]) & names for way in (_added_in, _declared_in, _words_in)]


def members_in(text: str) -> tuple[set[str], set[str]]:
    """All that a file adds to `may_have` and to `declared`."""
    return _added_in([text]), _declared_in([text])


def _added_in(texts: Iterable[str]) -> set[str]:
    """What any file sets on an object from outside, or asks whether it has."""
    found: set[str] = set()
    for text in texts:
        found.update(_ASSIGNED.findall(text), *(way.findall(text) for way in _BY_TEXT))
        # A new level of logging comes with a method of its name.
        found.update(map(str.lower, _LEVEL.findall(text)) if "addLevelName" in text else ())
    return found


def _declared_in(texts: Iterable[str]) -> set[str]:
    return {e for text in texts for way in _DECLARED for e in way.findall(text)}


def _words_in(texts: Iterable[str]) -> set[str]:
    # Splitting is quicker than the pattern, and leaves it a fifth of the text.
    pieces = set().union(*map(str.split, texts))
    return set(_NO_MEMBER.findall(" ".join(pieces)))


def is_nearly(name: str, members: Set[str]) -> bool:
    """A framework makes `owner_id` of `owner`, `item_set` of `Item`, and so on."""
    if name.endswith(("_set", "_display")) or name.removesuffix("_id") in members:
        return False
    as_long = sorted(each for each in members if abs(len(each) - len(name)) <= 2)
    alike = get_close_matches(name, as_long, cutoff=_LEAST_LIKENESS)
    words = set(name.lower().split("_"))
    return bool(alike) and not any(
        words >= (other := set(each.lower().split("_"))) or words <= other for each in alike
    )
