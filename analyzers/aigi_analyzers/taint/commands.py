"""Programs that are started with a list of words."""

from aigi_analyzers.ir import model as m
from aigi_analyzers.semantic.code import Code, written
from aigi_analyzers.taint.roles import role_of
from aigi_analyzers.taint.summary import Strands
from aigi_analyzers.taint.walk import Walk

_SHELLS = frozenset("sh bash zsh dash cmd cmd.exe powershell pwsh".split())
_RUN_FLAGS = frozenset({"-c", "-lc", "/c", "-command"})
_MOST_LINKS = 12


def note_program(walk: Walk, call: m.Call, strands: Strands) -> None:
    """With no shell, only the program's name matters, unless that program is a shell."""
    words = _words_of([call], walk.code)
    if not words or (call, "shell") in walk.frame.uses:
        return
    if script := _script_in(words, walk.code):
        walk.use("shell", call, walk.strands_again(script), written(call))
    elif not walk.code.names.text(words[0]):
        first = strands if words[0] is call.arguments[0] else walk.strands_again(words[0])
        walk.use("program", call, first, written(call))


def note_added_words(walk: Walk, call: m.Call) -> None:
    """`Command("sh").arg("-c").arg(script)`, in one chain or in several statements."""
    code, calls = walk.code, _calls_up_to(call, walk)
    if calls and _starts_program(calls[0], walk):
        script = _script_in(_words_of(calls, code), code)
        if script and script not in _words_of(calls[:-1], code):
            walk.use("shell", call, walk.strands_again(script), written(calls[0]))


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
    return any(each.hazard == "program" for each in sinks)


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
    return words[2] if program.rpartition("/")[2] in _SHELLS and flag in _RUN_FLAGS else None
