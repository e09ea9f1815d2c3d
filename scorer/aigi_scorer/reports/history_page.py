"""A run as a page: its layers, and the code of the newest one that we scored."""

from collections.abc import Sequence

from aigi_scorer.inputs.project import Project
from aigi_scorer.loop.record import Record
from aigi_scorer.loop.run import Recalled
from aigi_scorer.reports.document import Document, report_of
from aigi_scorer.reports.excerpts import Excerpts
from aigi_scorer.reports.history import causes_in_words, history_document
from aigi_scorer.reports.html import page
from aigi_scorer.scoring.scorecard import Scorecard


def history_page(layers: Sequence[Recalled], project: Project) -> str:
    rows = history_document(layers)["layers"]
    newest = next((each for each in reversed(layers) if each.record), None)
    record, settings = newest and newest.record, project.settings
    card = Scorecard(newest.ledger.entries if newest else (), settings)
    heading = {
        "title": project.root.name,
        "verdict": "No layer has been scored.",
        "mood": "none",
        "notes": [],
        "floor": settings.floor,
        "excellence": settings.excellence,
        "layers": [
            row
            | {"causes": {name: causes_in_words(each) for name, each in row["moved_by"].items()}}
            for row in rows
        ],
    }
    if newest and record:
        heading |= _outcome(record, has_changed=newest.ledger.digest != record.digest)
    return page(report_of(card, in_detail=False), Excerpts(card), heading)


def _outcome(record: Record, *, has_changed: bool) -> Document:
    action, mood = (
        ("proceed to code", "good") if record.proceeded else ("continue reflection", "fair")
    )
    if record.halt:
        action, mood = "halt", "poor"
    changed = f"The code has changed since {record.layer}. Files and findings are as of now."
    return {
        "scores": dict(record.scores),
        "verdict": f"{record.layer}: {action} ({record.reason.replace('_', ' ')})",
        "mood": mood,
        "notes": [changed] * has_changed,
    }
