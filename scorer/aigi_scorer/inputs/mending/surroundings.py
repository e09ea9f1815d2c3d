"""What may have stood around a fragment, in each language that is written with braces."""

import re
from collections.abc import Iterator

from aigi_analyzers.records import record
from aigi_analyzers.source import SCAFFOLD as X


@record(kw_only=True)
class Surroundings:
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
