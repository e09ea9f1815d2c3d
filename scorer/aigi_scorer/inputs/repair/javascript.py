"""Ways in which JavaScript or TypeScript may have been cut from a whole, or from a template."""

import re
from collections.abc import Iterator, Sequence

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.inputs.repair import jsx
from aigi_scorer.inputs.repair.cuts import (
    cut_brackets,
    mended_between_gaps,
    mended_in_parts,
    without_marks,
)
from aigi_scorer.inputs.repair.lines import IN_STRING, Imbalance, Line, Setting, masked, wrapped
from aigi_scorer.inputs.repair.transcripts import without_prompts

# After `=` with no space, two braces are an object in a JSX attribute. With a colon or a comma
# after the first name they are one brace too many.
_HOLE = regex(
    r"(?<!=)\{\{-? ?[\w$.-]++(?! ?[:,])[^{}\n]{0,200}\}\}"
    r"|<\?(?:=|php)[^<>\n]{1,200}\?>|<%[=-][^<>\n]{1,200}%>"
)
_STATEMENT = regex(r"\{%[^{}\n]{1,200}%\}|<%[^<>\n]{1,200}%>")
_CLASS = (f"class {SCAFFOLD} {{", "}")
_OBJECT = (f"var {SCAFFOLD} = {{", "};")
_MODIFIERS = r"(?:(?:public|private|protected|static|async|readonly|override|get|set)\s+|\*\s?)"
_NOT_A_NAME = r"(?!(?:if|for|while|switch|catch|with|function|return)\b)"
# What the first line looks like, and what must then have stood around it. A wrapper is never
# tried blindly: a class body, for one, would accept many a misspelt statement.
_WRAPPERS = [
    (re.compile(start), wrapper)
    for start, wrapper in (
        (rf"{_MODIFIERS}|@\w|#\w|{_NOT_A_NAME}[\w$]+\s?(?:[(<:=]|[?!]:)", _CLASS),
        (
            rf'(?:{_MODIFIERS})?{_NOT_A_NAME}(?:[\w$]+|"{IN_STRING}*|\[[\w.]+\])\s?[:(,]|\.\.\.',
            _OBJECT,
        ),
        (r"(?:readonly )?[\w$]+\??[:(]", (f"interface {SCAFFOLD} {{", "}")),
        (r"case\b|default\s?:", (f"switch ({SCAFFOLD}) {{", "}")),
        (r"<[\w>]|\{", (f"var {SCAFFOLD} = <>", "</>;")),
        (r"\{|\[", (f"var {SCAFFOLD} = [", "];")),
        (r"[\w-]+=[{\"]", (f"var {SCAFFOLD} = <{SCAFFOLD}", "/>;")),
        (r"\??\.[\w$]", (SCAFFOLD, "")),
        (r"else\b", (f"if ({SCAFFOLD}) {{ {SCAFFOLD} }}", "")),
        (r"catch\b|finally\b", (f"try {{ {SCAFFOLD} }}", "")),
    )
]
_SCRIPT_TAG = regex(r"</?script[^<>]*>")


def _without_template_tags(code: str) -> str:
    """A value becomes a name and a statement goes. Every line stays where it was."""
    return _STATEMENT.sub("", _HOLE.sub(SCAFFOLD, code))


def readings(lines: Sequence[Line], setting: Setting) -> Iterator[list[Line]]:
    """Mended forms to try, the likeliest first."""
    typed = without_prompts(_without_script_tags(lines), setting.language)
    plain = without_marks(typed, setting.language)
    yield from _completions(plain, setting)
    if (filled := [line.with_text(_without_template_tags(line.text)) for line in plain]) != plain:
        yield from _completions(filled, setting)
    yield from jsx.completions(plain, setting)
    yield from mended_in_parts(plain, setting.language, _completions)
    yield from mended_between_gaps(plain, setting, _all_completions)


def _all_completions(lines: list[Line], setting: Setting) -> Iterator[list[Line]]:
    yield from _completions(lines, setting)
    yield from jsx.completions(lines, setting)


def _without_script_tags(lines: Sequence[Line]) -> Sequence[Line]:
    filled = [line for line in lines if line.text.strip()]
    tags = [line for line in filled[:1] + filled[-1:] if _SCRIPT_TAG.fullmatch(line.text.strip())]
    return [line for line in lines if line not in tags] if len(tags) == 2 else lines


def _completions(lines: list[Line], setting: Setting) -> Iterator[list[Line]]:
    cut = cut_brackets(lines, setting)
    code = [mask.strip() for mask in masked(lines, setting.language) if mask.strip()]
    if cut is None or not code:
        yield lines
        return
    if cut.unclosed.endswith("{") and (cut.strays or setting.old):
        # A function whose body goes on below the cut is no stub.
        yield from _enclosed(wrapped(lines, "", f";{SCAFFOLD}();{cut.closers}"), cut, code)
    yield from _enclosed(wrapped(lines, "", cut.closers), cut, code)


def _enclosed(closed: list[Line], cut: Imbalance, code: list[str]) -> Iterator[list[Line]]:
    if cut.strays:
        for opening in _openings(cut):
            yield wrapped(closed, opening, "")
            if opening.startswith(f"function {SCAFFOLD}"):
                yield wrapped(wrapped(closed, opening.removeprefix("function "), ""), *_CLASS)
        return
    yield closed
    for start, wrapper in _WRAPPERS:
        if start.match(code[0]):
            yield wrapped(closed, *wrapper)
    if code[0].endswith(",") and code[-1].endswith(","):
        yield wrapped(closed, f"var {SCAFFOLD} = [", "];")


def _openings(cut: Imbalance) -> Iterator[str]:
    """One line that opens every stray closer, for each thing that the innermost may end."""
    outer = ""
    for stray in reversed(cut.strays[1:]):
        outer += _opener(stray.bracket, stray.after, outer)
    inner = cut.strays[0]
    yield outer + _opener(inner.bracket, inner.after, outer)
    if inner.bracket == "}":
        yield outer + ("{" if outer.endswith(("(", "[")) else _OBJECT[0])
        yield outer + _CLASS[0]
        yield outer + f"switch ({SCAFFOLD}) {{"
        if len(cut.strays) > 1:
            yield f"{_CLASS[0]} {SCAFFOLD}() {{"
            yield f"{_OBJECT[0]} {SCAFFOLD}: {{"


def _opener(closer: str, after: str, outer: str) -> str:
    if closer != "}":
        return f"{SCAFFOLD}(" if closer == ")" else "["
    if after.startswith("else"):
        return f"if ({SCAFFOLD}) {{"
    if after.startswith(("catch", "finally")):
        return "try {"
    return f"function {SCAFFOLD}() {{"
