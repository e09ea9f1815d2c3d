"""What is measured in each language, from what the analysers declare."""

from collections.abc import Iterator

from msgspec.structs import fields

from aigi_analyzers.configuration import KINDS
from aigi_analyzers.engines import lizard
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.knowledge.tables import Knowledge
from aigi_analyzers.languages import FAMILIES
from aigi_scorer.inputs.identify import PAGES

_HEADINGS = (
    "Language",
    "Cyclomatic",
    "Cognitive",
    "Time and space",
    "Test reach",
    "Correctness",
    "Security",
    "Also",
)
# The tables that only some languages fill, each with the faults that it brings to light.
_OWN_FAULTS = {"errors": "error values", "memory": "memory", "commands": "quoting and commands"}
_NO = "-"


def languages_table() -> str:
    rows = [_HEADINGS, ("---",) * len(_HEADINGS), *_front_ends(), *_others()]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _front_ends() -> Iterator[tuple[str, ...]]:
    empty, tables = Knowledge(), [each.name for each in fields(Knowledge)]
    for language in sorted(FAMILIES):
        known = knowledge_of(language)
        filled = {name for name in tables if getattr(known, name) != getattr(empty, name)}
        own = [faults for table, faults in _OWN_FAULTS.items() if table in filled]
        yield (
            language,
            "yes",
            "yes",
            "yes" if "costs" in filled else _NO,
            "yes" if "testing" in filled else _NO,
            "yes",
            "data flow" if known.security.sinks else "secrets",
            ", ".join([*known.engines, *own]),
        )


def _others() -> Iterator[tuple[str, ...]]:
    yield (", ".join(PAGES), *["as its scripts"] * 6, "")
    for has_cognitive in (True, False):
        names = [
            n for n in lizard.READERS if ("cognitive" in lizard.figures_for(n)) is has_cognitive
        ]
        cognitive = "yes" if has_cognitive else _NO
        yield (", ".join(names), "yes", cognitive, _NO, _NO, _NO, "secrets", "lizard")
    yield (", ".join(KINDS.values()), *[_NO] * 4, "yes", "yes", "")
    yield ("Other JSON and YAML", *[_NO] * 4, "syntax", "secrets", "")
