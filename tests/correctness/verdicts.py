"""Score many small programs in one batch, and say what was found in each."""

from aigi_scorer.pipeline.checking import check_texts
from aigi_scorer.settings import Settings


def cards(programs):
    """A program is Python text, or files by name."""
    jobs = [each if isinstance(each, dict) else {"a.py": each} for each in programs]
    return check_texts(jobs, Settings())


def verdict(card):
    """The charged correctness rules, each with a `!` if the code will fail."""
    assert card.status == "scored"
    charged = (c for c in card.charges if c.debt and c.rule.dimension == "correctness")
    return " ".join(sorted({c.rule.name + "!" * c.finding.will_fail for c in charged}))


def mistakes(table):
    """The rows of (verdict, program) that come out otherwise."""
    found = map(verdict, cards([program for _, program in table]))
    return [(got, *row) for got, row in zip(found, table, strict=True) if got != row[0]]


def js(text):
    return {"a.js": text}


def ts(text):
    return {"a.ts": text}


def answer(*blocks, tag="python"):
    return {"a.md": "".join(f"```{tag}\n{each}\n```\n\n" for each in blocks)}
