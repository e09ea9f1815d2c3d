"""Mark the value that a check was made of as safe, from here on."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import last_name
from aigi_analyzers.taint.labels import ATTACKS, OUTSIDE, cleared
from aigi_analyzers.taint.roles import RESOLVED
from aigi_analyzers.taint.summary import Value
from aigi_analyzers.taint.walk import Walk, path_of

ADDRESS = frozenset({"request", "redirect"})
PATH = frozenset({"path"})
HOST_PARTS = ("hostname", "netloc", "host", "origin")
_MOST_VOUCHES = 4


def inside_folder(walk: Walk, subject: m.Node) -> None:
    """A prefix proves nothing of a path that may still hold `..`."""
    if isinstance(subject, m.Call):
        callee = subject.callee
        inner = subject.arguments[:1] or ([callee.owner] if isinstance(callee, m.Member) else [])
        is_resolver = walk.code.called(subject) in walk.security.checks.resolvers
        for each in inner:
            if is_resolver:
                clear(walk, each, PATH)
            else:
                inside_folder(walk, each)
    elif path := path_of(subject):
        value = walk.value(subject)
        strands = tuple(
            each._replace(cleared=each.cleared | PATH) if RESOLVED in each.cleared else each
            for each in value.strands
        )
        walk.scopes.refine(path, Value(strands, value.text))


def listed(walk: Walk, subject: m.Node, allowed: m.Node) -> None:
    if not is_outside(walk, allowed):
        clear(walk, subject, ATTACKS)


def equal(walk: Walk, subject: m.Node, other: m.Node) -> None:
    if path_of(_bare(walk, subject)) or isinstance(subject, m.Member):
        listed(walk, subject, other)


def is_outside(walk: Walk, node: m.Node) -> bool:
    if type(node) is m.Literal:
        return False
    parts = walk.code.module.subtree(node)[:20]
    held = (
        walk.value(part) for part in parts if isinstance(part, (m.Name, m.Member)) and path_of(part)
    )
    return any(strand.root in OUTSIDE for value in held for strand in value.strands)


def _bare(walk: Walk, node: m.Node) -> m.Node:
    """What a check is about, less the steps that leave its text as it is."""
    checks = walk.security.checks
    while type(node) is m.Call:
        match node.callee, node.arguments:
            case m.Member(inner, method), [] if method in checks.same_text:
                node = inner
            case maker, [inner] if last_name(maker) in checks.recasts:
                node = inner
            case _:
                break
    return node


def clear(walk: Walk, subject: m.Node, hazards: frozenset[str]) -> None:
    """An empty set of hazards still vouches for an address, by its host."""
    subject = _bare(walk, subject)
    if hazards and (path := path_of(subject)):
        value = walk.value(subject)
        if value.strands:
            walk.scopes.refine(path, Value(cleared(value.strands, hazards), value.text))
    if not hazards or hazards is ATTACKS:
        _vouch_for_address(walk, subject)


def _vouch_for_address(walk: Walk, subject: m.Node) -> None:
    """A check of a parsed address's host is a check of the address."""
    host = _bare(walk, walk.code.names.value(subject))
    if type(host) is not m.Member or host.name not in HOST_PARTS or host.unit is not subject.unit:
        return
    call = walk.code.names.value(host.owner)
    if isinstance(call, m.Call) and walk.code.called(call) in walk.security.checks.url_parsers:
        for address in (host.owner, *call.arguments[:1]):
            clear(walk, address, ADDRESS)


def leave_to_linker(walk: Walk, call: m.Call, *, is_true: bool) -> None:
    """Leave it to the linker whether the function checks what it was given."""
    number = walk.frame.numbers.get(call)
    for position, argument in enumerate(call.arguments if number is not None else ()):
        if (path := path_of(argument)) and (value := walk.value(argument)).strands:
            vouch = (walk.frame.key, number or 0, position, is_true)
            strands = tuple(
                each
                if len(each.vouches) >= _MOST_VOUCHES or vouch in each.vouches
                else each._replace(vouches=(*each.vouches, vouch))
                for each in value.strands
            )
            walk.scopes.refine(path, Value(strands, value.text))
