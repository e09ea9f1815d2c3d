"""Slips that ty lets pass, since a base class or a result's type is unknown to it.

What the project itself declares is evidence enough for a charge, though not to block.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property

from msgspec.structs import replace

from aigi_analyzers.findings import placed
from aigi_analyzers.grouping import grouped
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.python.stubs import INHERITED_MEMBERS
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.correctness.missing_await import missing_await
from aigi_analyzers.rules.correctness.unknown_attribute import unknown_attribute
from aigi_analyzers.rules.correctness.wrong_arguments import WRONG_ARGUMENTS
from aigi_analyzers.rules.rule import Fault, Rule
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.semantic.guards import provision_for
from aigi_analyzers.semantic.scopes import binder_of, class_of
from aigi_analyzers.semantic.uses import uses_of
from aigi_analyzers.typecheck.project.arguments import named_by
from aigi_analyzers.typecheck.project.definitions import Definition, Definitions, headers_in
from aigi_analyzers.typecheck.project.layout import Layout, imports_in
from aigi_analyzers.typecheck.project.members import Members, members_in

_MEMBER, _KEYWORD = regex(r"\.(\w+)"), regex(r"[(,]\s*+(\w++)=(?!=)")
_COROUTINE = regex(r"async def (\w+)")
_AWAITED_TWICE = regex(r"await \(?await (?:\w+\.)*(\w+)")
_KEPT_CALL = regex(r" (?:return|(\w+) =) (?:\w+\.)?(\w+)\(")
_PROMISES = regex(r"Awaitable|Coroutine|Future|Task|Deferred")
# A model's manager takes its fields as keywords.
_MANAGERS = ("objects", "query")
_MOST_SPELLINGS, _SHORTEST, _LONGEST = 3, 3, 60


class Unfollowed:
    def __init__(self, definitions: Definitions, members: Members, layout: Layout) -> None:
        self._definitions, self._members, self._layout = definitions, members, layout
        self._near = cache(self._declared_near)

    def findings(self, path: str, parsed: Callable[[], Code]) -> Iterator[Finding]:
        """The file is parsed only if its text leaves room for one."""
        text = self._layout.texts[path]
        used = Counter(_MEMBER.findall(text) + _KEYWORD.findall(text))
        undeclared = used.keys() - self._members.declared
        odd = (e for e in undeclared if used[e] <= _MOST_SPELLINGS and self._near(e))
        # A name that is written anywhere else may well exist.
        if suspects := {each for each in odd if self._spellings(each) == used[each]}:
            yield from self._of_members(suspects, path, parsed())
            yield from self._of_keywords(suspects, path, parsed())
        if (kept := set(_returned_in(text))) and (kept := kept & self._coroutines):
            yield from self._of_coroutines(kept, path, parsed())

    def may_differ(self, before: str, after: str) -> bool:
        """Whether an edit may change other files' findings, unless `Definitions` notes it as read.

        Whatever else comes to search every file must be compared here.
        """
        searches = (headers_in, imports_in, _COROUTINE.findall, _AWAITED_TWICE.findall, members_in)
        if any(search(before) != search(after) for search in searches):
            return True
        was, now = (Counter(text.split("\n")) for text in (before, after))
        words = {*re.findall(r"\w+", " ".join((was - now) + (now - was)))}
        return any(map(self._near, words - self._members.declared))

    def _of_members(self, suspects: set[str], path: str, code: Code) -> Iterator[Finding]:
        for use in code.module.every(m.Member):
            if use.name not in suspects or provision_for(use, ("AttributeError",), code):
                continue
            typed, given = self._class_of(use.owner, path, code), _parameter(use.owner, code)
            # A parameter that is called after a class needs no annotation to say so.
            named = self._definitions.own_class_called(last_name(given.target)) if given else []
            for owner in typed or (named if given and not given.hint else []):
                if meant := self._meant(use.name, owner):
                    message = f"`{owner.node.name}` has no attribute `{use.name}`, only `{meant}`"
                    finding = _charged(unknown_attribute, use, message, code)
                    yield replace(finding, rests_on_annotation=bool(given) and owner not in named)

    def _of_keywords(self, suspects: set[str], path: str, code: Code) -> Iterator[Finding]:
        for call in code.module.every(m.Call):
            for entry in call.keywords:
                if (name := last_name(entry.key)) not in suspects or "__" in name:
                    continue
                for owner in self._class_of(_model_behind(call.callee), path, code, itself=True):
                    meant = self._meant(name, owner)
                    if meant and not provision_for(call, ("TypeError", "FieldError"), code):
                        message = f"`{owner.node.name}` has no field `{name}`, only `{meant}`"
                        yield _charged(WRONG_ARGUMENTS, entry, message, code)

    def _of_coroutines(self, names: set[str], path: str, code: Code) -> Iterator[Finding]:
        """Whoever awaits a coroutine that returns another gets that one, which never runs."""
        for call in code.module.every(m.Call):
            name, unit = last_name(call.callee), call.unit
            if name not in names or not unit.is_async or unit.name in self._awaited_twice:
                continue
            uses = uses_of(call, code)
            is_returned = any(isinstance(each.parent, m.Return) for each in uses)
            if not (is_returned and all(map(_is_taken_for_value, uses))):
                continue
            header = code.source.text.split("\n")[unit.line - 1 : unit.body[0].line]
            if not _PROMISES.search(" ".join(header)) and self._gives_coroutine(call, path, code):
                message = f"`{name}()` is returned without being awaited, so never runs"
                given = isinstance(call.callee, m.Member) and _parameter(call.callee.owner, code)
                finding = _charged(missing_await, call, message, code)
                yield replace(finding, rests_on_annotation=bool(given))

    def _gives_coroutine(self, call: m.Call, path: str, code: Code) -> bool:
        definitions, callee = self._definitions, call.callee
        if isinstance(callee, m.Member) and (owners := self._class_of(callee.owner, path, code)):
            family = (*definitions.ancestry(owners[0]).classes, *definitions.heirs(owners[0]))
            found = [e for each in family for e in definitions.methods(each, callee.name)]
        else:
            found = [] if _is_local(callee, code) else named_by(callee, path, definitions)
        return bool(found) and all(
            isinstance(each.node, ast.AsyncFunctionDef)
            and definitions.is_as_written(each)
            and not any(isinstance(e, ast.Yield) for e in ast.walk(each.node))
            for each in found
        )

    def _class_of(
        self, node: m.Node, path: str, code: Code, *, itself: bool = False
    ) -> list[Definition]:
        """The project's one class that a value is, or is an object of."""
        definitions, value = self._definitions, code.names.value(node)
        if last_name(node) in ("self", "cls") and isinstance(node, m.Name):
            home = class_of(node)
            found = definitions.resolve(home.name, path) if home else []
        elif not _is_local(node, code) and (named := named_by(node, path, definitions)):
            found = named
        elif itself:
            return []
        elif isinstance(value, m.Call):
            found = named_by(value.callee, path, definitions)
        elif (given := _parameter(node, code)) and given.hint:
            found = named_by(_without_none(given.hint), path, definitions)
        else:
            return []
        is_one = len(found) == 1 and isinstance(found[0].node, ast.ClassDef)
        return found if is_one and not found[0].package else []

    def _meant(self, name: str, owner: Definition) -> str | None:
        own = (e for e in self._definitions.ancestry(owner).classes if not e.package)
        if any("__getattr" in self._definitions.source(each) for each in own):
            return None
        alike = self._near(name) & self._definitions.members(owner)
        return min(alike) if alike and not self._members.may_have(owner, name) else None

    def _declared_near(self, name: str) -> set[str]:
        forms = () if name in INHERITED_MEMBERS else self._by_form.keys() & _shortened(name)
        alike = {each for form in forms for each in self._by_form[form]}
        return {each for each in alike if is_mistyped(name, each)}

    @cached_property
    def _by_form(self) -> dict[str, list[str]]:
        return grouped((form, name) for name in self._members.declared for form in _shortened(name))

    def _spellings(self, name: str) -> int:
        texts = (text for text in self._layout.texts.values() if name in text)
        return sum(len(re.findall(rf"{name}\b(?<!\w{name})", text)) for text in texts)

    @cached_property
    def _coroutines(self) -> set[str]:
        return {e for text in self._layout.texts.values() for e in _COROUTINE.findall(text)}

    @cached_property
    def _awaited_twice(self) -> set[str]:
        return {e for text in self._layout.texts.values() for e in _AWAITED_TWICE.findall(text)}


def completed(found: Sequence[Finding], ours: Sequence[Finding]) -> list[Finding]:
    """Where both speak of a line, ty's finding stands unless it is the less sure."""
    places = {(each.line, each.rule) for each in ours}
    kept = [e for e in found if e.confidence == "high" or (e.line, e.rule) not in places]
    taken = {(each.line, each.rule) for each in kept}
    return kept + [each for each in ours if (each.line, each.rule) not in taken]


def is_mistyped(name: str, meant: str) -> bool:
    """One letter is doubled, or inside a word one is added, dropped or swapped with the next.

    Any other edit too often makes a real name: `items`, `rfile`, `closed`, `context`.
    """
    short, long = sorted((name, meant), key=len)
    at = next(
        (n for n, pair in enumerate(zip(short, long, strict=False)) if len(set(pair)) > 1),
        len(short),
    )
    if len(short) == len(long):
        pair = long[at : at + 2]
        is_swap = short == long[:at] + pair[::-1] + long[at + 2 :]
        return is_swap and at > 0 and long[at - 1 : at + 2].isalpha() and len(long) > _SHORTEST + 1
    if short != long[:at] + long[at + 1 :] or not long[:at].strip("_"):
        return False
    if long[at] == long[at - 1] and not long[at].isdigit():
        return long == name or len(short) > _SHORTEST
    around = long[at - 1 : at + 2]
    is_inside = at + 1 < len(long) and around.isalpha() and around[1:].islower()
    return is_inside and len(short) > _SHORTEST


def _shortened(name: str) -> set[str]:
    """Two names that are one edit apart have one of these in common. No slip comes first."""
    places = range(1, len(name) if len(name) <= _LONGEST else 0)
    return {name, *[name[:n] + name[n + 1 :] for n in places]}


def _returned_in(text: str) -> Iterator[str]:
    """The callees whose results the text of a coroutine may return unawaited."""
    for rest in text.split("async def ")[1:]:
        body = rest.partition("def ")[0]
        returned = {"", *re.findall(r"return (\w+)\s*\n", body)}
        yield from (callee for name, callee in _KEPT_CALL.findall(body) if name in returned)


def _without_none(hint: m.Node) -> m.Node:
    match hint:
        case m.Index(outer, inner) if last_name(outer) == "Optional":
            return inner
        case m.Operator("|", [inner, m.Literal()]):
            return inner
    return hint


def _model_behind(callee: m.Node) -> m.Node:
    match callee:
        case m.Member(m.Member(model, manager), method) if manager in _MANAGERS:
            return callee if method in ("annotate", "aggregate", "alias", "values") else model
    return callee


def _parameter(node: m.Node, code: Code) -> m.Parameter | None:
    value = code.names.value(node)
    if not isinstance(value, m.Name) or value.name in ("self", "cls"):
        return None
    first, *rest = [*map(binder_of, code.names.bindings(value))] or [value]
    return first if isinstance(first, m.Parameter) and not rest else None


def _is_local(node: m.Node, code: Code) -> bool:
    bindings = code.names.bindings(node)
    return any(isinstance(binder_of(each), (m.Parameter, m.Assign)) for each in bindings)


def _is_taken_for_value(use: m.Node) -> bool:
    """Whatever else gets it may await it."""
    return isinstance(use.parent, (m.Return, m.Compare, m.Branch, m.Operator))


def _charged(rule: Rule, node: m.Node, message: str, code: Code) -> Finding:
    return placed(rule, Fault(node, message, "medium", confidence="high"), "ty", code)
