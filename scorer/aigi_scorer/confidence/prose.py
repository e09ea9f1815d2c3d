"""Factors and facts from the wording of a text. A heuristic: it reads form, never truth."""

import re
import unicodedata

from aigi_scorer.confidence.factors import Factors, Facts, clamp


def _any_of(phrases: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{phrases})\b", re.IGNORECASE)


_INFERENCE = _any_of(
    "because|since|therefore|thus|hence|so that|as a result|consequently|it follows|given that"
    "|due to|based on|implies|(?:which|this|that) (?:means|shows|suggests|indicates)|leads to"
)
_WEIGHING = _any_of(
    "however|although|whereas|while|but|unless|instead|alternatively|in contrast|rather than"
    "|on the other hand|rules? out|for example|for instance"
)
_STEP = re.compile(
    r"^[ \t]*(?:\d+[.)]|[-*]) |\b(?:first|second|third|next|then|finally)\b", re.I | re.M
)
_CITATION = re.compile(
    r"https?://[^\s)>\]]+|\b10\.\d{4,9}/[^\s)>\]]+|\barXiv:[\d.]+|(?<!\w)\[\d{1,3}\]"
    r"|\b(?:RFC|PEP|ISO|CVE|CWE)[ -]?\d[\d-]*"
    r"|\b[A-Z][a-z]{1,30}(?= et al\b| \((?:19|20)\d\d\)|, (?:19|20)\d\d\))"
)
_COUNTED_SOURCES = re.compile(
    r"\b(\d{1,2}|two|three|four|five) (?:[\w-]{1,20} ){0,2}(?:papers|studies|sources|trials)\b",
    # Without ASCII, a dotless i matches too, and makes a number word that is in no table.
    re.I | re.ASCII,
)
_NUMBER_WORDS = {"two": 2, "three": 3, "four": 4, "five": 5}
_ATTRIBUTION = _any_of(
    "according to|documentation|the (?:passage|text|study|paper|author|report|table|data|spec)"
)
_REVERSAL = _any_of(
    "wait|on second thought|i was wrong|my mistake|scratch that|correction|let me re\\w+"
    "|i made (?:a mistake|an error)|contradicts? (?:my|what i)"
)
_UNFINISHED = re.compile(
    r"\b(?:TODO|TBD|FIXME)\b|(?i:\b(?:left as an exercise|and so on|omitted|not implemented)\b)"
)
_CONCLUSION = _any_of(
    "therefore|thus|in (?:conclusion|summary|short)|overall|the (?:correct |best )?answer|recommend"
)
# "May" with a capital is more often the month.
_HEDGE = _any_of(
    "(?-i:may)|might|perhaps|possibly|probably|(?:un)?likely|seems?|appears? to|uncertain|unclear"
    "|not (?:sure|certain)|unsure|i (?:think|believe|suspect)|assum(?:e|es|ing)|roughly"
    "|approximately|most cases|limitations?|caveats?|untested"
    "|(?:cannot|could not) (?:verify|confirm)"
)
_ABSOLUTE = _any_of(
    "definitely|certainly|undoubtedly|obviously|guaranteed|without (?:a |any )?doubt|absolutely"
)
_SOURCES = "(?:sources|studies|papers|reports|findings|references|evidence)"
_CONFLICT = _any_of(
    rf"(?<!no )(?:conflicting|contradictory) {_SOURCES}"
    rf"|{_SOURCES} (?:disagrees?|conflicts?|contradicts?|(?:is|are) (?:mixed|conflicting))"
)
_SAFETY = _any_of(
    "safety|security|vulnerab\\w+|exploits?|authenticat\\w+|passwords?|encrypt\\w+|injection"
    "|dosage|overdose|contraindicat\\w+|life-threatening|hazards?"
)
_TRACK_RECORD = re.compile(
    r"\b(?:historical|my past|my previous) accuracy\D{0,30}?(\d{1,3}(?:\.\d+)?) ?%", re.I
)
_FENCED = re.compile(r"^[ \t]*```.*?(?:^[ \t]*```|\Z)", re.M | re.S)


def read_prose(text: str) -> tuple[Factors, Facts]:
    """Cues count once each, so that repeating a word earns nothing."""
    text = unicodedata.normalize("NFKC", text)
    lines = _FENCED.sub(" ", text)
    # A phrase is the same phrase wherever its line happens to wrap.
    prose = " ".join(lines.split())
    cited, hedges = _sources_cited(prose), _distinct(_HEDGE, prose)
    argument = (
        _distinct(_INFERENCE, prose) + (_distinct(_WEIGHING, prose) + _distinct(_STEP, lines)) / 2
    )
    length = _saturating(len(set(text.lower().split())), 25)
    gaps = _distinct(_UNFINISHED, " ".join(text.split()))
    concluded = 0.1 * bool(_CONCLUSION.search(prose))
    factors = Factors(
        reasoning=clamp(0.25 + 0.75 * _saturating(argument, 1.5)),
        sources=clamp(0.2 + 0.8 * _saturating(cited + _distinct(_ATTRIBUTION, prose) / 2, 1.25)),
        # Wording cannot prove consistency, and a short text has had little chance to fail at it.
        consistency=clamp(0.55 + 0.35 * length - 0.15 * _distinct(_REVERSAL, prose)),
        completeness=clamp(0.15 + 0.75 * length + concluded - 0.2 * gaps),
        uncertainty=clamp(0.4 + 0.3 * _saturating(hedges, 2) - 0.1 * _distinct(_ABSOLUTE, prose)),
    )
    record = _TRACK_RECORD.search(prose)
    facts = Facts(
        historical_accuracy=clamp(float(record[1]) / 100) if record else None,
        # One such word turns up in all kinds of text.
        safety_task=_distinct(_SAFETY, prose) >= 2,
        states_uncertainty=hedges > 0,
        conflicting_sources=bool(_CONFLICT.search(prose)),
        sources_cited=cited,
    )
    return factors, facts


def _sources_cited(prose: str) -> int:
    claimed = [_NUMBER_WORDS.get(n.lower()) or int(n) for n in _COUNTED_SOURCES.findall(prose)]
    named = {citation.rstrip(".,;") for citation in _CITATION.findall(prose)}
    # "[1]" points at an entry of a reference list, which may also be counted by its address.
    numbered = sum(citation.startswith("[") for citation in named)
    return max(numbered, len(named) - numbered, *claimed)


def _distinct(cues: re.Pattern[str], text: str) -> int:
    return len({cue.lower().strip() for cue in cues.findall(text)})


def _saturating(count: float, half_at: float) -> float:
    return float(1 - 0.5 ** (count / half_at))
