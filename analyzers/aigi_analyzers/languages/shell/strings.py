"""Lower code that a command is given as text: `sh -c`, `eval`, `trap`, `ssh`.

It becomes a function that the command is handed, so it is measured and checked like any other.
Where the text is not fixed it stays too, as the keyword `script` or as the argument of `eval`.
Where it is all another command's output, that command is the keyword `commands`.
"""

import re

from aigi_analyzers.ir import model as m
from aigi_analyzers.languages.parsed import at
from aigi_analyzers.languages.shell.script import DIVERTED, Arguments, Script, fixed, keyword
from aigi_analyzers.languages.shell.words import joined, unspread
from aigi_analyzers.source import SCAFFOLD

IN_A_STRING = "<string>"
_SHELL = re.compile(r"(?:.*/)?(?:(?:ba|da|z|k|a)?sh|su|runuser)")
_MOST_STAGES = 20
_RUN_FLAG = re.compile(r"-[a-z]{0,9}c[a-z]{0,9}")


def with_code_in_strings(script: Script, started: m.Call, source: m.Node | None) -> m.Node:
    name, words = getattr(started.callee, "name", ""), started.arguments
    if name == "eval" and words:
        _evaluated(script, started)
    elif (place := _after_run_flag(name, words)) is not None:
        _run(script, started, words.pop(place))
    elif name in ("ssh", "trap"):
        words += _functions_among(
            [*words[:1], *words[1:][-1:], source and _printed(source)], script, started
        )
    elif source and _reads_input(name, words) and _is_code(source, script):
        _run(script, started, source)
        return started
    started.keywords += [keyword("stdin", source)] if source else []
    return started


def _functions_among(texts: list[m.Node | None], script: Script, started: m.Call) -> list[m.Node]:
    """A single word is a host, a signal or a function's name."""
    sentences = (each for each in texts if each and " " in _spelled(each))
    return [function for each in sentences for function in _function_of(script, each, started)]


def _is_code(source: m.Node, script: Script) -> bool:
    """A here-document with a first line of its own is read as a file in its own right."""
    return not _is_output(source, script) and not _spelled(source).startswith("#!")


def _reads_input(name: str, words: list[m.Node]) -> bool:
    has_no_file = all(fixed(each).startswith("-") for each in words) or "-s" in map(fixed, words)
    return has_no_file and _SHELL.fullmatch(name) is not None


def _after_run_flag(name: str, words: list[m.Node]) -> int | None:
    """Also where another program starts the shell, as `xargs` and `docker exec` do."""
    is_shell = bool(_SHELL.fullmatch(name))
    for place, word in enumerate(map(fixed, words[:-1])):
        if is_shell and _RUN_FLAG.fullmatch(word):
            return place + 1 if name not in ("echo", "printf") else None
        is_shell = is_shell or bool(_SHELL.fullmatch(word[:200]))
    return None


def _printed(source: m.Node) -> m.Node:
    """The text itself, where `echo` puts it together on the spot."""
    match source:
        case m.Call(m.Name(name), [_, *_] as words) if name == DIVERTED:
            return _sentence([each for each in words if fixed(each) not in ("-e", "-n")])
    return source


def _evaluated(script: Script, started: m.Call) -> None:
    text = _sentence(started.arguments)
    text = _printed(text)
    if _spelled(text).startswith("set -- "):
        # This is how the arguments that `getopt` has quoted are taken back.
        started.callee, started.arguments = m.Name("set"), [m.Literal("--")]
        started.keywords.append(keyword("script", text))
    elif _is_output(text, script):
        # `eval "$(tool init)"` is `tool init | source`: no text of the script's own is run.
        started.callee, started.arguments = m.Name("source"), []
        started.keywords.append(keyword("commands", text))
    else:
        function = _function_of(script, text, started)
        started.arguments = function if function and fixed(text) else [text, *function]


def _run(script: Script, started: m.Call, text: m.Node) -> None:
    text = _printed(text)
    if _is_output(text, script):
        started.keywords.append(keyword("commands", text))
        return
    held = script.texts.pop(text.name, None) if isinstance(text, m.Name) else None
    function = _function_of(script, held or text, started)
    started.arguments += function
    if not (function and fixed(text)):
        started.keywords.append(keyword("script", text))


def _is_output(text: m.Node, script: Script) -> bool:
    """Whether another program writes all of it, rather than passing on what the script gave."""
    for _ in range(_MOST_STAGES):
        match text:
            case m.Logical("and" | "or", [m.Call() as first, *_]):
                text = first
            case m.Call(m.Name(name)) if name in (DIVERTED, "${!}") or name in script.defined:
                return False
            case m.Call(m.Name(), _, keywords):
                piped = [each.value for each in keywords if fixed(each.key) == "stdin"]
                if not piped:
                    return True
                text = piped[0]
            case _:
                return isinstance(text, m.Scoped)
    return False


def _sentence(words: list[m.Node]) -> m.Node:
    plain = map(unspread, words)
    return joined([part for word in plain for part in (m.Literal(" "), word)][1:])


def _spelled(text: m.Node) -> str:
    parts = text.parts if isinstance(text, m.Template) else [text]
    return "".join(fixed(e) if isinstance(e, m.Literal) else f"${{{SCAFFOLD}}}" for e in parts)


def _function_of(script: Script, text: m.Node, started: m.Call) -> list[m.Node]:
    if not isinstance(text, (m.Literal, m.Template)):
        return []
    place = text if text.line else started
    around = script.arguments
    # Another shell has arguments of its own.
    if getattr(started.callee, "name", "") not in ("eval", "trap"):
        script.arguments = Arguments(_spelled(text))
    body = script.within(_spelled(text), place.line, place.end_line)
    own, script.arguments = script.arguments, around
    if not body:
        return []
    parameters = [] if own is around else own.parameters()
    function = m.Function(IN_A_STRING, parameters=parameters, body=body, kind="value")
    return [at(function, place.line, place.end_line)]
