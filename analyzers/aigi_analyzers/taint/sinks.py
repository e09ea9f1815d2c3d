"""Note the arguments of calls that can do harm."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.security import EVERY_ARGUMENT, OWNER, Act, Sink, SinkKind
from aigi_analyzers.linking.references import callee_of
from aigi_analyzers.regexes import regex
from aigi_analyzers.semantic.code import Code, last_name, written
from aigi_analyzers.semantic.options import matching
from aigi_analyzers.semantic.password_storage import is_kept_as_password
from aigi_analyzers.semantic.replies import is_unread, reads_only_status
from aigi_analyzers.taint.confinement import past_middleware
from aigi_analyzers.taint.labels import (
    ATTACKS,
    QUESTIONED,
    UNREAD_CHECK,
    cleared,
    names_secret,
    united,
)
from aigi_analyzers.taint.responses import declared_type, sniffed_type
from aigi_analyzers.taint.roles import role_of
from aigi_analyzers.taint.routes import frameworks_in, is_beyond_links
from aigi_analyzers.taint.summary import Labels, TaintLabel
from aigi_analyzers.taint.walk import Operands, Walk

_MOST_MAKERS = 5
_SHELLS = frozenset("sh bash zsh dash cmd cmd.exe powershell pwsh".split())
_RUN_FLAGS = frozenset({"-c", "-lc", "/c", "-command"})
_MOST_LINKS = 12
_OPT_IN = regex(r"(?i:^allow)(?:_|[A-Z][a-z])|(?i:unsafe|insecure|dangerous)")
_WRITING_MODE = regex(r"[wax][bt+]*|r[bt]?\+b?")
_TO_TEXT = ("unescape", "striptags")


def note_sinks(walk: Walk, call: m.Call, sinks: Sequence[Sink], operands: Operands) -> None:
    """Of two sinks for one kind and argument, the first counts."""
    seen: dict[SinkKind, set[int]] = {}
    for sink in sinks:
        if sink.position in seen.get(sink.kind, ()) or not _applies(sink, call, walk.code):
            continue
        labels = _taken(walk, sink, call, operands)
        if labels is None:
            continue
        if sink.kind == "program":
            _note_program(walk, call, labels)
        elif sink.is_sniffed:
            _note_sniffed(walk, call, labels)
        elif sink.kind != "digest" or call.unit not in walk.code.fact(_slow_hashers):
            _note(walk, call, sink, labels, adds=sink.kind in seen)
            seen.setdefault(sink.kind, set()).add(sink.position)


def _note(walk: Walk, call: m.Call, sink: Sink, labels: Labels, *, adds: bool) -> None:
    if sink.kind == "digest":
        labels = (*labels, *_named_secrets(walk, call))
    if adds:
        earlier = walk.current.uses.get((call, sink.kind))
        labels = united([earlier.labels if earlier else (), labels])
    if sink.refuses:
        labels = tuple(each for each in labels if each.name not in sink.refuses)
    if sink.kind == "request" and _has_own_transport(call, walk.code):
        labels = cleared(labels, frozenset({UNREAD_CHECK}))
    if sink.kind == "html" and isinstance(call.parent, m.Member) and call.parent.name in _TO_TEXT:
        labels = cleared(labels, frozenset({"html"}))
    if labels and sink.kind == "html" and _may_be_no_page(call, walk.code):
        labels = cleared(labels, frozenset({QUESTIONED}))
    if labels and sink.kind in ATTACKS and _is_opted_into(call, walk.code):
        labels = cleared(labels, frozenset({QUESTIONED}))
    if labels and sink.kind in ATTACKS:
        labels = past_middleware(labels, call, walk.code)
    # A wrapper of the program's own around a database or a log is as much a sink as what it wraps.
    may_be_own = isinstance(call.callee, m.Member) and sink.kind not in ("sql", "log", "response")
    walk.use(
        sink.kind,
        call,
        labels,
        written(call),
        "vague" if _is_vague(sink, call, walk.code) else "sure",
        keys=sink.keywords,
        callee=callee_of(call, walk.code) if may_be_own and labels else None,
        act=_act_of(sink, call, walk.code) if labels else None,
    )


def _may_be_no_page(call: m.Call, code: Code) -> bool:
    """No link leads to it, or a helper was handed the response and may have set its type."""
    if is_beyond_links(call, code):
        return True
    if last_name(call.callee) in code.knowledge.security.type_setters and call.arguments[1:]:
        return "html" not in (code.names.text(call.arguments[1]) or "")
    response = _start_of(call)
    if not isinstance(response, m.Name) or response is call.callee or declared_type(call, code):
        return False
    beside = code.flow.statement_of(call).parent
    earlier = (each for each in code.uses(response)[:_MOST_LINKS] if each.order < call.order)
    helpers = (e.parent for e in earlier if isinstance(e.parent, m.Call))
    return any(each.parent is beside for each in helpers)


def _is_opted_into(call: m.Call, code: Code) -> bool:
    """It runs only under a setting whose name says that the operator takes the risk."""
    tests = (test for test, holds in code.flow.conditions(call) if holds)
    return any(isinstance(e, (m.Name, m.Member)) and _OPT_IN.search(last_name(e)) for e in tests)


def _act_of(sink: Sink, call: m.Call, code: Code) -> Act | None:
    if sink.kind == "request":
        if "webhook" in f"{code.source.name} {call.unit.name}".lower():
            return "notifies"
        return "probes" if is_unread(call, code) or reads_only_status(call, code) else None
    act = code.knowledge.security.act_of(code.called(call))
    modes = (code.names.text(e) for e in call.passed)
    writes = act == "reads" and any(_WRITING_MODE.fullmatch(each or "") for each in modes)
    return None if writes else act


def _is_vague(sink: Sink, call: m.Call, code: Code) -> bool:
    if sink.kind == "digest":
        return not is_kept_as_password(call, code)
    if sink.kind == "nosql":
        return not _is_of_excerpt(call, code)
    if sink.kind == "shell" and sink.is_vague:
        # A line of arguments is a command only if the program that gets it is a shell.
        words = (*call.arguments[:1], *(each.value for each in call.keywords))
        return not any(_is_shell(code.names.text(each) or "") for each in words)
    return sink.is_vague


def _is_shell(program: str) -> bool:
    return program.lower().rpartition("/")[2] in _SHELLS


def _start_of(node: m.Node) -> m.Node:
    """`a` for `a.b().c()`."""
    while isinstance(node, (m.Call, m.Member, m.Index)):
        node = node.callee if isinstance(node, m.Call) else node.owner
    return node


def _is_of_excerpt(call: m.Call, code: Code) -> bool:
    """With no imports, or an object that is not defined, there is only its name to go by."""
    start = _start_of(call)
    is_free = code.names.is_free(start)
    return not code.names.is_receiver(start) and (is_free or not code.module.every(m.Import))


def _has_own_transport(call: m.Call, code: Code) -> bool:
    """That is where a program refuses private addresses."""
    makers = (call, code.names.value(_start_of(call)))
    options = code.knowledge.security.transports
    return any(code.option(e, name) for e in makers if isinstance(e, m.Call) for name in options)


def _is_harmless_here(sink: Sink, call: m.Call, code: Code) -> bool:
    if sink.kind == "html" and sink.is_vague and (declared := declared_type(call, code)):
        return declared != "text/html"
    if not sink.unless_under:
        return False
    return not sink.unless_under.isdisjoint({last_name(_start_of(call)), *code.fact(frameworks_in)})


def _is_on(option: m.Node | None) -> bool:
    return option is not None and not (isinstance(option, m.Literal) and not option.value)


def _applies(sink: Sink, call: m.Call, code: Code) -> bool:
    if sink.option and not _is_on(code.option(call, sink.option)):
        return False
    is_bare_filter = sink.kind == "nosql" and not isinstance(call.callee, m.Member)
    if is_bare_filter or _is_harmless_here(sink, call, code):
        return False
    if sink.unless_on and any(name in sink.unless_on for name in _makers_of(call, code)):
        return False
    if sink.kind == "xml" and not sink.option:
        return code.fact(_loads_entities)
    if sink.needs:
        parts = code.module.subtrees(call.children[2:])
        return any(isinstance(p, m.Literal) and sink.needs in str(p.value) for p in parts)
    return not (sink.unless and any(name in sink.unless for name in _options_of(call, code)))


def _makers_of(call: m.Call, code: Code) -> Iterator[str]:
    """The calls and types that a call's object and its first argument come from."""
    for node in (*call.callee.children[:1], *call.arguments[:1]):
        for _ in range(_MOST_MAKERS):
            value = code.names.value(node)
            yield code.names.qualified(value).removesuffix("()")
            if not (isinstance(value, m.Call) and value.constructs and value.arguments):
                break
            node = value.arguments[0]


def _options_of(call: m.Call, code: Code) -> Iterator[str]:
    """The names of the further arguments, and of their values."""
    for entry in call.keywords:
        yield from (last_name(entry.key), code.names.qualified(entry.value))
    for argument in call.arguments[1:]:
        yield code.names.qualified(argument)
        options = argument.items if isinstance(argument, m.Collection) else []
        yield from (last_name(each.key) for each in options if isinstance(each, m.Entry))


def _taken(walk: Walk, sink: Sink, call: m.Call, operands: Operands) -> Labels | None:
    given, named = operands.given, operands.named
    if sink.position == OWNER:
        return operands.owner.labels
    if sink.position == EVERY_ARGUMENT:
        return united(each.labels for each in (*given, *named))
    keywords = frozenset(sink.keywords.split())
    for entry, value in zip(call.keywords, named, strict=True):
        if last_name(entry.key) in keywords:
            return walk.select(value, last_name(entry.key)).labels
    if sink.position >= len(given) or isinstance(call.arguments[sink.position], m.Function):
        return None
    return _counting(sink, call.arguments[sink.position], given[sink.position].labels, keywords)


def _counting(
    sink: Sink, argument: m.Node, labels: Labels, keywords: frozenset[str]
) -> Labels | None:
    if sink.kind == "fields":
        is_spread = isinstance(argument, m.Operator)
        return labels if is_spread or not sink.is_vague else None
    if sink.kind in ("nosql", "response", "digest"):
        return labels
    # Of an object of options, only the named one counts.
    return tuple(
        replace(each, under=())
        for each in labels
        if not each.under or each.under[0] in keywords or not each.under[0].isidentifier()
    )


def _slow_hashers(code: Code) -> set[m.Function]:
    """In these a fast hash only brings a long password down to size."""
    calls, slow = code.module.every(m.Call), code.knowledge.security.protections.slow_hashes
    return {call.unit for call in calls if last_name(call.callee) in slow}


def _named_secrets(walk: Walk, call: m.Call) -> Labels:
    parts = walk.code.module.subtrees(call.arguments[:1])
    names = (part.name for part in parts if isinstance(part, m.Name) and names_secret(part.name))
    return tuple(TaintLabel("unknown", secret=name) for name in names)


def _note_program(walk: Walk, call: m.Call, labels: Labels) -> None:
    """With no shell, only the program's name matters, unless that program is a shell."""
    words = _words_of([call], walk.code)
    if not words or (call, "shell") in walk.current.uses:
        return
    if script := _script_in(words, walk.code):
        walk.use("shell", call, walk.labels_again(script), written(call))
    elif not walk.code.names.text(words[0]):
        first = labels if words[0] is call.arguments[0] else walk.labels_again(words[0])
        walk.use("program", call, first, written(call))


def note_added_words(walk: Walk, call: m.Call) -> None:
    """`Command("sh").arg("-c").arg(script)`, in one chain or in several statements."""
    code, calls = walk.code, _calls_up_to(call, walk)
    if calls and _starts_program(calls[0], walk):
        script = _script_in(_words_of(calls, code), code)
        if script and script not in _words_of(calls[:-1], code):
            walk.use("shell", call, walk.labels_again(script), written(calls[0]))


def _calls_up_to(node: m.Node, walk: Walk, links: int = _MOST_LINKS) -> list[m.Call]:
    """The call that makes a command, and those that have added to it so far."""
    code, adders = walk.code, walk.security.word_adders
    if isinstance(node, m.Name) and (value := code.names.value(node)) is not node:
        earlier = (each for each in code.uses(node)[:_MOST_LINKS] if each.order < node.order)
        added = [call for use in earlier for call in _chained_on(use, adders)]
        return _calls_up_to(value, walk, links - 1) + added
    if not isinstance(node, m.Call) or links <= 0:
        return []
    if not isinstance(node.callee, m.Member) or _starts_program(node, walk):
        return [node]
    return _calls_up_to(node.callee.owner, walk, links - 1) + [node] * (node.callee.name in adders)


def _starts_program(call: m.Call, walk: Walk) -> bool:
    sinks = role_of(walk.code.called(call), walk.language).sinks
    return any(each.kind == "program" for each in sinks)


def _chained_on(node: m.Node, adders: frozenset[str]) -> list[m.Call]:
    calls = []
    while isinstance(method := node.parent, m.Member) and isinstance(method.parent, m.Call):
        node = method.parent
        calls += [method.parent] if method.name in adders else []
    return calls


def _words_of(calls: list[m.Call], code: Code) -> list[m.Node]:
    words: list[m.Node] = []
    for argument in (each for call in calls for each in call.arguments):
        listed = code.names.value(argument)
        is_list = isinstance(listed, m.Collection) and listed.kind != "map"
        words += listed.children if is_list else [argument]
    return words


def _script_in(words: list[m.Node], code: Code) -> m.Node | None:
    if len(words) < 3:
        return None
    program, flag = ((code.names.text(word) or "").lower() for word in words[:2])
    return words[2] if _is_shell(program) and flag in _RUN_FLAGS else None


def _loads_entities(code: Code) -> bool:
    """Judged for the whole source: a parser is often set up in one function and used in another."""
    protections = code.knowledge.security.protections
    loaders = code.calls_to(protections.entity_loaders)
    if not (loaders or any(matching(protections.entities_on, code))):
        return False
    if any(matching(protections.entities_off, code)):
        return False
    if not protections.entity_guards:
        return True
    if any(_is_handed_away(each, code) for each in loaders):
        return False
    features = set(_features_set(code))
    return None not in features and not any(map(features.issuperset, protections.entity_guards))


def _is_handed_away(loader: m.Call, code: Code) -> bool:
    """A function that is out of sight may set it up."""
    holder = code.names.holder_of(loader)
    takers = (use.parent for use in (code.uses(holder) if holder else [loader]))
    return any(isinstance(each, m.Call) and code.target(each) is None for each in takers)


def _features_set(code: Code) -> Iterator[str | None]:
    """As `name=value`, or the name of a method that sets one. None where it cannot be read."""
    for call in code.calls_to(code.knowledge.security.protections.feature_setters):
        match call.arguments:
            case [m.Literal(None)]:
                pass
            case [_]:
                yield last_name(call.callee)
            case [feature, given]:
                yield _setting(feature, code.names.value(given), code)


def _setting(feature: m.Node, value: m.Node, code: Code) -> str | None:
    name, listed = code.names.text(feature), code.knowledge.security.protections.feature_names
    if name is None and code.names.qualified(feature) not in listed:
        return None
    written = value.value if isinstance(value, m.Literal) else last_name(value)
    return f"{(name or last_name(feature)).rpartition('/')[2]}={str(written).lower()}"


def _note_sniffed(walk: Walk, call: m.Call, labels: Labels) -> None:
    declared = sniffed_type(call.unit, walk.code)
    if declared is None:
        labels = tuple(each for each in labels if each.before.lstrip()[:1] in ("", "<"))
    elif declared != "text/html":
        return
    echoed = tuple(each for each in labels if each.root == "remote" and not each.is_unsure)
    # A function that is handed a whole body is only passing it on.
    built = tuple(each for each in labels if each.is_spliced or each.root != "parameter")
    walk.use("html", call, echoed or built, written(call), "sure" if echoed else "vague")
