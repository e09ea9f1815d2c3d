"""Who can reach a function: anyone, any user, or only a few. Names are all there is to go by."""

from collections.abc import Callable, Iterator
from functools import cache, partial

from aigi_analyzers.ir import model as m
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name
from aigi_analyzers.taint.labels import ADMINISTRATOR, GUARDED, RESERVED
from aigi_analyzers.taint.routes import (
    Handler,
    checks_itself,
    dependencies,
    handlers_in,
    is_guard,
    marks_that_apply,
    parts_of,
    path_in,
)

_ADMINS = regex(r"(?i)admin|super_?user|elevat|(?:manage|edit|write)\W?_?settings")
_FEW = regex(r"(?i)staff|role|authority|moderator")
_EVERYONE = regex(r"(?i)(?:^|[\W_])(?:user|member|customer|guest)s?\b")
_THEIR_PLACE = regex(r"(?i)(?:^|[\W_])(?:super_?)?(?:admin|staff)(?:[\W_]|(?-i:[A-Z])|$)")
_SENDER = regex(r"(?:user|auth|session)(?:_?[iI]d)?$")


def access_to(unit: m.Function, code: Code) -> frozenset[str]:
    """The marks of whatever a request brings to it."""
    return code.fact(_by_unit)(unit)


def access_by(registration: m.Call, code: Code) -> frozenset[str]:
    """The same for a route, wherever its handler is defined."""
    path = path_in(registration, code)
    wrapper = code.names.value(registration.arguments[-1])
    mounts = (
        each
        for each in code.calls_to(code.knowledge.security.routing.mounts)
        if each.order < registration.order and path.startswith(path_in(each, code))
        if last_name(each.callee.children[0]) == last_name(registration.callee.children[0])
        # With a path, its last argument is as a rule another router.
        if len(each.arguments) == 1 or path_in(each, code)
    )
    guards = [*registration.arguments[1:-1], *(e for each in mounts for e in each.arguments)]
    guards += [wrapper.callee] if isinstance(wrapper, m.Call) else []
    return _behind(guards) | _by_place(registration, path, code)


def _by_unit(code: Code) -> Callable[[m.Function], frozenset[str]]:
    return cache(partial(_access, code=code))


def _access(unit: m.Function, code: Code) -> frozenset[str]:
    callers = () if unit in code.fact(handlers_in) else code.callers.get(unit, ())
    # A helper may read the request for itself.
    inherited = [_own(each.unit, code) for each in callers] or [frozenset()]
    return _own(unit, code) | frozenset.intersection(*inherited)


def _own(unit: m.Function, code: Code) -> frozenset[str]:
    if unit.parent is None:
        return frozenset()
    handler = code.fact(handlers_in).get(unit)
    marks = frozenset({GUARDED} if _asks_who(unit, code) else ())
    if handler and not handler.is_decorated:
        return marks | access_by(handler.call, code)
    if handler:
        prefixes = (code.names.text(each) or "" for each in _of_router(handler, unit, code))
        guards = [*marks_that_apply(unit, handler, code), *handler.call.keywords]
        guards += [*dependencies(unit, code), *_of_router(handler, unit, code)]
        place = _by_place(unit, " ".join((handler.paths, *prefixes)), code)
        return marks | place | _behind(guards)
    # A view that a table of paths names has its guards on itself, or on its class.
    behind = _behind([*unit.decorators, *_around(unit)])
    if ADMINISTRATOR in behind or _THEIR_PLACE.search(code.source.name or ""):
        return marks | {GUARDED, RESERVED}
    return marks | behind | _own(unit.unit, code)


def _around(unit: m.Function) -> Iterator[m.Node]:
    if isinstance(holder := unit.parent, m.Call):
        yield holder.callee
    elif isinstance(holder, m.Class):
        yield from (*holder.decorators, *holder.bases)
        yield from (e.value for e in holder.body if isinstance(e, m.Assign) and e.value)


def _of_router(handler: Handler, unit: m.Function, code: Code) -> Iterator[m.Node]:
    """What its router was made with, or its class is marked with."""
    makers = [code.names.value(each) for each in handler.call.callee.children[:1]]
    for each in (*makers, *getattr(unit.parent, "decorators", ())):
        if isinstance(each, m.Call) and not is_guard(last_name(each.callee)):
            yield from each.passed


def _by_place(route: m.Node, path: str, code: Code) -> frozenset[str]:
    is_optional = route.is_within(m.If)
    is_apart = _THEIR_PLACE.search(f"{path} {code.source.name or ''}")
    return frozenset({RESERVED} if is_optional or is_apart else ())


def _behind(guards: list[m.Node]) -> frozenset[str]:
    marks: set[str] = set()
    for parts in map(parts_of, guards):
        names = [last_name(each) for each in parts if isinstance(each, (m.Name, m.Member))]
        if not any(is_guard(each) or _ADMINS.search(each) for each in names):
            continue
        marks.add(GUARDED)
        roles = [last_name(each) for each in parts if isinstance(each, m.Literal)]
        if any(map(_EVERYONE.search, roles)):
            continue
        if any(map(_ADMINS.search, (*names, *roles))):
            marks |= {ADMINISTRATOR, RESERVED}
        elif any(map(_FEW.search, (*names, *roles))):
            marks.add(RESERVED)
    return frozenset(marks)


def _asks_who(unit: m.Function, code: Code) -> bool:
    fields = (each for each in code.module.own(unit) if type(each) is m.Member)
    requests = code.knowledge.security.inputs.request_names
    is_read = any(_SENDER.match(e.name) and last_name(e.owner) in requests for e in fields)
    return is_read or checks_itself(unit, code)
