"""One front end per language: it parses, and lowers to the model."""

from importlib import import_module
from typing import Protocol, cast

from aigi_analyzers.languages.depth import check_tree
from aigi_analyzers.languages.parsed import Parsed, within_stack
from aigi_analyzers.source import LimitError, Limits, Source

# Languages of one family share a front end and its knowledge, and can import each other.
FAMILIES = {
    "python": "python",
    "javascript": "javascript",
    "typescript": "javascript",
    "go": "go",
    "java": "java",
    "rust": "rust",
    "c": "c",
    "cpp": "c",
    "csharp": "csharp",
    "shell": "shell",
}


class _FrontEnd(Protocol):
    def parse(self, source: Source, limits: Limits) -> Parsed: ...
    def parses(self, source: Source, limits: Limits) -> bool: ...


def parse(source: Source, limits: Limits) -> Parsed:
    """Parse and lower a source. Raises `LimitError`."""
    with within_stack(limits):
        parsed = _front_end(source.language).parse(source, limits)
    if parsed.module:
        check_tree(parsed.module, limits)
    return parsed


def parses(text: str, language: str) -> bool:
    """Whether the grammar accepts the text as it stands."""
    limits = Limits()
    if language not in FAMILIES or len(text) > limits.file_bytes:
        return False
    try:
        with within_stack(limits):
            return _front_end(language).parses(Source(text, language), limits)
    except LimitError:
        return False


def _front_end(language: str) -> _FrontEnd:
    return cast(_FrontEnd, import_module(f"{__name__}.{FAMILIES[language]}"))
