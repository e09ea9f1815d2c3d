"""Ways in which a piece of Java, C#, Go, Rust, C or C++ may have been cut from a whole."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_analyzers.source import SCAFFOLD as X
from aigi_scorer.inputs.repair.cuts import (
    cut_brackets,
    mended_between_gaps,
    mended_in_parts,
    without_marks,
)
from aigi_scorer.inputs.repair.lines import Imbalance, Line, Setting, Stray, masked, wrapped

_HANGING = regex(r"(?:@\w[\w.]*+(?:\(.*\))?|#?\[\w.*\])$")


class Surroundings(Struct, frozen=True, kw_only=True):
    """Each opens one brace."""

    function: str = f"void {X}() {{"
    container: str = f"class {X} {{"
    record: str = f"enum {X} {{"
    """It holds fields, or the cases of a type."""
    items: str
    """It holds values."""
    closure: str
    condition: str = f"if ({X}) {{"
    switch: str = f"switch ({X}) {{"
    groups: tuple[str, ...] = ()
    """What else a round bracket may close."""
    terminator: str = ""
    """What follows the brace that ends a container."""

    def wrappers(self, first: str) -> Iterator[tuple[str, str]]:
        """What to put before and after balanced code that starts with this line."""
        yield "", ""
        if re.match(r"else\b", first):
            yield f"{self.condition} }}", ""
        elif re.match(r"(?:catch|finally)\b", first):
            yield "try { }", ""
        elif first.startswith("."):
            yield X, ""
        elif re.match(r"case\b|default ?[:-]|.* => ", first):
            yield self.switch, "}"
        yield self.function, "}"
        yield self.container, f"}}{self.terminator}"
        # These accept nearly any words, so the first line must look the part.
        if first.endswith((",", "`", '"', "\x01")) or re.match(r"[A-Z]\w* +[\w*\[]\S*$", first):
            yield self.record, f"}}{self.terminator}"
            yield self.items, "};"


_C = Surroundings(
    container=f"struct {X} {{", items=f"int {X}[] = {{", closure="[]() {", terminator=";"
)

SURROUNDINGS = {
    "java": Surroundings(items=f"int[] {X} = {{", closure="() -> {"),
    "csharp": Surroundings(items=f"var {X} = new {X} {{", closure="() => {"),
    "c": _C,
    "cpp": _C,
    "go": Surroundings(
        function=f"func {X}() {{",
        container=f"type {X} interface {{",
        record=f"type {X} struct {{",
        items=f"var {X} = {X}{{",
        closure="func() {",
        condition=f"if {X} {{",
        switch=f"switch {X} {{",
        groups=("import (", "const ("),
    ),
    "rust": Surroundings(
        function=f"fn {X}() {{",
        container=f"impl {X} {{",
        record=f"struct {X} {{",
        items=f"let {X} = {X} {{",
        closure="|| {",
        condition=f"if {X} {{",
        switch=f"match {X} {{",
    ),
}


def readings(lines: Sequence[Line], setting: Setting) -> Iterator[list[Line]]:
    """Mended forms to try, the likeliest first."""
    # Within a line, three dots are as often the language's own: `catch (...)`, `[...]int`.
    forms = [without_marks(lines, setting.language, within_lines=each) for each in (False, True)]
    for plain in forms[: 1 + (forms[0] != forms[1])]:
        yield from _completions(plain, setting)
        yield from mended_in_parts(plain, setting.language, _completions)
    yield from mended_between_gaps(forms[0], setting, _completions)


def _completions(lines: list[Line], setting: Setting) -> Iterator[list[Line]]:
    cut, around = cut_brackets(lines, setting), SURROUNDINGS[setting.language]
    code = [mask.strip() for mask in masked(lines, setting.language) if mask.strip()]
    if cut is None or not code:
        yield lines
        return
    for ending in _endings(code, cut, setting, around):
        closed = wrapped(lines, "", ending)
        for before, after in _openings(cut, around) if cut.strays else around.wrappers(code[0]):
            yield wrapped(closed, before, after)


def _endings(
    code: list[str], cut: Imbalance, setting: Setting, around: Surroundings
) -> Iterator[str]:
    """A semicolon is supplied only where its absence cannot be the author's slip."""
    closers = "".join(
        f"{bracket};" if bracket == ")" and following in ("}", "") else bracket
        for bracket, following in zip(cut.closers, [*cut.closers[1:], ""], strict=False)
    )
    yield from dict.fromkeys((cut.closers, closers))
    if setting.runs_out:
        return
    is_shown_alone = not any(";" in line for line in code)
    if cut.unclosed or is_shown_alone or setting.old:
        yield f"{cut.closers};"
    if _HANGING.match(code[-1]):
        yield f"{around.function} }}{closers}"
    if setting.old:
        # An edit's last line of context may be the head of a statement.
        yield f"{{ {SCAFFOLD}(); }}{closers}"
        yield f"{SCAFFOLD};{closers}" if code[-1].endswith(tuple("=+-*&|?:")) else closers


def _openings(cut: Imbalance, around: Surroundings) -> Iterator[tuple[str, str]]:
    """One line that opens every stray closer, for each thing that the brackets may belong to."""
    inner, *outer = cut.strays
    for heads in ([around.function], [around.container, around.function], []):
        if len(heads) > len(cut.strays):
            heads = heads[:1]
        opened = _opened(outer[::-1], heads, around)
        is_argument = bool(outer) and outer[0].bracket == ")"
        own = heads[len(outer) :][:1] if inner.bracket == "}" else []
        for opener in (*own, *_innermost(inner, is_argument, around)):
            yield f"{opened} {opener}", ""


def _opened(strays: Sequence[Stray], heads: list[str], around: Surroundings) -> str:
    """From the outermost inward."""
    words = []
    for depth, stray in enumerate(strays):
        is_head = depth < len(heads) and stray.bracket == "}"
        is_argument = depth > 0 and strays[depth - 1].bracket == ")"
        words.append(heads[depth] if is_head else _innermost(stray, is_argument, around)[0])
    return " ".join(words)


def _innermost(stray: Stray, is_argument: bool, around: Surroundings) -> list[str]:
    if stray.bracket != "}":
        return [f"{SCAFFOLD}(" if stray.bracket == ")" else f"{SCAFFOLD}[", *around.groups]
    if stray.after.startswith("else"):
        return [around.condition]
    if stray.after.startswith(("catch", "finally")):
        return ["try {"]
    blocks = ["{", around.switch, around.record, around.items]
    return [around.closure, *blocks] if is_argument else [*blocks, "do {"]
