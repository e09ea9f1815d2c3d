"""Settle a block's language from what it is said to be and what it looks like."""

import re
from collections.abc import Callable, Sequence

from aigi_scorer.inputs import content
from aigi_scorer.inputs.content import SURE, Evidence
from aigi_scorer.inputs.identify import PARSED, is_code, language_of_shebang
from aigi_scorer.inputs.signatures import SIGNATURES

# A call or a block that starts a line. No data format, log or shell command reads so.
_ACTS = re.compile(
    r"(?:(?:return|await|assert|let|var|const) )?(?:[\w.,\[\]\"' ]{1,60} [-+*/]?= |\w+=)?"
    r"(?:(?:await|new) )?(?:[a-z_$][\w$]*|[\w$]+(?:\.[\w$]+)+|(?<== )[A-Z]\w+|(?<=new )\w+)\("
    r"|(?:if|for|while) .*[:{]$|import \w|[a-z_]\w* = [\[{\d\"']"
)
_SYNTAX = re.compile(
    r"[=({<]|\w\[|\[[^\W\d]"
    r"|^(?:def|class|print|return|if|for|while|else|try|function|const|let|var)\b"
)
_SETTINGS_FORMATS = ("toml", "ini", "yaml", "dot", "regex")


def settle(
    lines: Sequence[str],
    stated: str | None,
    hinted: str | None,
    is_valid: Callable[[str], bool],
) -> tuple[str | None, str | None]:
    """The block's language, and the one that its content alone suggests.

    `stated` is the word of the tag or file name, and `hinted` that of the prose around the block.
    `is_valid` says whether the block parses in a language, once mended.
    """
    evidence = content.weigh(lines)
    seen = content.likeliest(evidence)
    if stated in PARSED:
        language: str | None = _check_parsed(lines, stated, evidence, is_valid)
    elif stated and is_code(stated) and stated != "shell":
        # Many languages share some syntax with ours, so only plain evidence overrules the tag.
        outweighs = seen in PARSED and evidence[seen or ""] > evidence.get(stated, 0)
        unopposed = stated in SIGNATURES or evidence.get(seen or "", 0) > SURE
        language = seen if seen and outweighs and unopposed and is_valid(seen) else stated
    else:
        language = _identify(lines, stated, hinted, evidence, is_valid)
    return language, seen or (language if language not in (stated, hinted) else None)


def _check_parsed(
    lines: Sequence[str], stated: str, evidence: Evidence, is_valid: Callable[[str], bool]
) -> str:
    seen = content.likeliest(evidence)
    own = max(evidence.get(language, 0) for language in _family(stated))
    if seen in PARSED and seen not in _family(stated):
        if is_valid(seen) and (not own or not is_valid(stated)):
            return seen
    elif stated == "javascript" and seen == "typescript" and is_valid(seen):
        return seen
    if is_valid(stated):
        return stated
    if seen and seen not in _family(stated) and evidence[seen] > 3 * own and own < SURE:
        return seen
    # Code with a fault still looks like code. Only what shows no sign of it is set aside.
    if own or _acts(lines):
        return stated
    return content.kind_of_text(lines) or (stated if _has_syntax(lines) else "output")


def _identify(
    lines: Sequence[str],
    stated: str | None,
    hinted: str | None,
    evidence: Evidence,
    is_valid: Callable[[str], bool],
) -> str | None:
    """For a block with no tag, or with one that would keep it from being scored."""
    if content.is_json("\n".join(lines)):
        return stated if stated not in (None, "text") else "json"
    seen = content.likeliest(evidence)
    shebang = language_of_shebang(lines[0]) if lines else None
    candidates = sorted(
        (language for language in PARSED if evidence.get(language, 0) >= SURE),
        key=lambda language: -evidence[language],
    )
    for language in ([shebang] if shebang in PARSED else []) + candidates:
        if evidence.get(seen or "", 0) <= 2 * evidence.get(language, SURE) and is_valid(language):
            return language
    unclaimed = stated in (None, "text")
    if not seen and _acts(lines, calls_only=not unclaimed) and stated not in _SETTINGS_FORMATS:
        if unclaimed and hinted and hinted not in PARSED and not set(evidence) & set(PARSED):
            return hinted
        if guess := next(filter(is_valid, _guesses(lines, hinted, evidence)), None):
            return guess
    kind = content.kind_of_text(lines)
    if unclaimed:
        return shebang or _unparsed(lines, evidence, kind) or stated or kind
    # A fault in the code must not let a false tag stand.
    overwhelming = seen in PARSED and evidence[seen or ""] > 2 * SURE and len(candidates) == 1
    rivalled = stated in ("markdown", "rst", "yaml") or {"shell", "output"} & set(evidence)
    return seen if overwhelming and not rivalled and kind is None else stated


def _unparsed(lines: Sequence[str], evidence: Evidence, kind: str | None) -> str | None:
    """Logs, pages and prose all quote code, so what does not parse may be one of those."""
    seen = content.likeliest(evidence)
    if seen in PARSED and evidence.get("output", 0) >= SURE:
        return "output"
    if seen in PARSED and evidence.get("html", 0) >= SURE and content.sample(lines)[0][0] == "<":
        return "html"
    is_aside = kind == "text" and seen != "shell" and evidence.get(seen or "", 0) < 2 * SURE
    return None if is_aside else seen


def _guesses(lines: Sequence[str], hinted: str | None, evidence: Evidence) -> list[str]:
    scripted = "javascript" in evidence or any(line.endswith((";", "{")) for line in lines[:50])
    order = ["javascript"] if scripted and "python" not in evidence else ["python", "javascript"]
    return [hinted, *order] if hinted in PARSED and hinted else order


def _family(language: str) -> tuple[str, ...]:
    return ("python",) if language == "python" else ("javascript", "typescript")


def _acts(lines: Sequence[str], calls_only: bool = False) -> bool:
    found = (_ACTS.match(line) for line in content.sample(lines))
    return any(act and (not calls_only or act[0].endswith("(")) for act in found)


def _has_syntax(lines: Sequence[str]) -> bool:
    return any(map(_SYNTAX.search, content.sample(lines)))
