"""Who owns a project on GitHub, by its badges and manifests."""

from aigi_analyzers.knowledge.loaders import DESCRIBES_PROJECT
from aigi_analyzers.regexes import regex
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program

_OWNER = regex(
    r"(?im)github\.com/([\w-]+)/[\w.-]+/(?:actions|workflows)/"
    r"|shields\.io/github/(?:v/release|license|actions/workflow/status)/([\w-]+)/"
    r"|^\W{0,9}(?:module|repository|homepage|source|url)\W.{0,30}?github\.com[/:]([\w-]+)/"
)
_ACTION_OWNER = regex(r"uses:\W{1,9}([\w-]+)/")


def is_own_action(charge: Charge, program: Program) -> bool:
    line = program.entries[charge.source].snippet.text.split("\n")[charge.finding.line - 1]
    texts = program.tree.texts(DESCRIBES_PROJECT)
    owners = {"".join(each).lower() for text in texts for each in _OWNER.findall(text)}
    return not owners.isdisjoint(_ACTION_OWNER.findall(line.lower()))
