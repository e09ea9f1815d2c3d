"""The language that a text appears to be in, judged by the text alone."""

import json
import re
from collections.abc import Sequence
from functools import cache
from itertools import chain, groupby

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import COMPILED, SCRIPTED
from aigi_scorer.inputs.language_detection.signatures import SIGNATURES, Signature
from aigi_scorer.inputs.markdown.prose import is_prose

# One telling pattern, or three suggestive ones.
SURE = 3
_SAMPLE = 600
_WIDTH = 200
_NARROWEST = 80
_WRAPPED_LINES = 4
_LONG_STRING = regex(r'"""(?:[^"]++|"(?!""))*+"""')
_COMMENT = regex(r"#(?![a-z\[])|//|/?\*(?: |\*|$)")
# Code with a comment after it. Python divides with two slashes, and one space before them.
_REMARKED = regex(r"""^((?:[^"']|"[^"]*"|'[^']*')+?)(?:\s+# |(?:\s{2,}|(?<=[;{},]) ?)//).*""")
_PAIR = regex(r"(?:- )?[\w.\"'-]+:(?: [^;{(]*)?$|- \S")
_SETTING = regex(r"\[[\w.\" -]+\]$|[A-Z][A-Z_\d]*=\S*$")
_TABLE = regex(r"\[{1,2}[\w.\"-]+\]{1,2}$")
# A line that starts with a call, a block or an assignment. Prose and logs have none.
_ACTS = regex(
    r"(?:(?:return|await|assert|let|var|const) )?(?:[\w.,()\[\]\"' ]{1,80} [-+*/]?= |\w+=)?"
    r"(?:(?:await|new) )?(?:[a-z_$][\w$]*|[\w$]+(?:\.[\w$]+)+|(?<== )[A-Z]\w+|(?<=new )\w+)\("
    r"|(?:if|for|while) .*[:{]$|import [\w\"']"
    r"|(?:const |let |var )?[a-z_][\w.]* = (?:\w*[\[{(.\"']|\d)|[A-Z][A-Z_\d]+ = [\[{\"']"
)
_SYNTAX = regex(
    r"[=({<]|;$|\w\[|\[[^\W\d]"
    r"|^(?:def|class|print|return|if|for|while|else|try|function|const|let|var)\b"
)
_DECLARES = regex(r"(?:class|interface|type|enum|const|let|var) [\w$]+.*[{;]$|[\"']use \w+")
_PRINTED = regex(
    r"(?:\(\S+\) )?[\w.-]+@[\w.-]+[: ][^$%#]*[$%#](?: |$)|PS [A-Z]:\\.*>|[\u276f\u279c] |\$ [a-z]"
    r"|\S+[:(]\d+[:,]\d+\)?(?: -|:) error\b"
)
_EXTENDS = {"typescript": "javascript", "cpp": "c"}

Evidence = dict[str, int]


def sample(lines: Sequence[str]) -> list[str]:
    """Distinct lines of code, spread over the whole text so that padding cannot push code out."""
    text = _LONG_STRING.sub('""', "\n".join(lines))
    stripped = (_REMARKED.sub(r"\1", line.strip()[:_WIDTH]) for line in text.split("\n"))
    distinct = list(dict.fromkeys(ln for ln in stripped if ln and not _COMMENT.match(ln)))
    return distinct[:: len(distinct) // _SAMPLE + 1]


def shown(lines: Sequence[str]) -> str:
    """The text that the signatures are held against."""
    return "\n".join(sample(lines))


def weigh(lines: Sequence[str]) -> Evidence:
    text = shown(lines)
    return {name: points for name in SIGNATURES if (points := points_for(name, text))}


def points_for(language: str, text: str) -> int:
    """A pattern counts once, however often it occurs."""
    own = sum(weight for weight, pattern in _patterns(language) if pattern.search(text))
    base = points_for(_EXTENDS[language], text) if own and language in _EXTENDS else 0
    return own + base


def likeliest(evidence: Evidence) -> str | None:
    best = max(evidence, key=evidence.__getitem__, default=None)
    return best if best and evidence[best] >= SURE else None


def kind_of_text(lines: Sequence[str]) -> str | None:
    """Recognise data and prose, which have a shape rather than keywords."""
    if is_json("\n".join(lines)):
        return "json"
    shown = sample(lines)
    if not shown:
        return None
    if _TABLE.match(shown[0]) and len(shown) > 1 and not acts(shown, calls_only=True):
        return "toml"
    if 2 * sum(map(is_prose, shown)) > len(shown):
        return "text"
    if all(map(_SETTING.match, shown)):
        return "ini"
    if len(shown) > 1 and all(map(_PAIR.match, shown)) and shown[0][:1].islower():
        return "yaml"
    return None


def acts(lines: Sequence[str], calls_only: bool = False) -> bool:
    found = (_ACTS.match(line) for line in sample(lines))
    return any(act and (not calls_only or act[0].endswith("(")) for act in found)


def is_terminal_output(lines: Sequence[str]) -> bool:
    """It shows a prompt or a compiler's error, wraps at a column, or stops in a page's script."""
    text, widths = "\n".join(lines), [len(line) for line in lines]
    widest = max(widths, default=0)
    is_wrapped = widest >= _NARROWEST and any(
        full and len(list(run)) >= _WRAPPED_LINES
        for full, run in groupby(n == widest for n in widths)
    )
    is_cut_page = text.rfind("<script") > text.rfind("</script")
    return is_wrapped or is_cut_page or any(_PRINTED.match(line[:_WIDTH]) for line in lines)


def is_commands(lines: Sequence[str]) -> bool:
    """Whether every line, taken alone, is plainly one for a shell."""
    return all(points_for("shell", line) and line[-1] not in ");{:" for line in sample(lines))


def has_syntax(lines: Sequence[str]) -> bool:
    """The faintest sign of code: enough to let a tag stand, never to overrule one."""
    long_lines = (line for line in lines if len(line) > _WIDTH)
    return any(map(_SYNTAX.search, chain(sample(lines), long_lines)))


def is_statement(line: str) -> bool:
    """Whether one line, with nothing around it to judge by, is plainly code of ours."""
    if not line.strip():
        return False
    is_shown = _DECLARES.match(line.strip()) or acts([line])
    return bool(is_shown) or likeliest(weigh([line])) in (*SCRIPTED, *COMPILED)


def is_json(text: str) -> bool:
    if not text.lstrip().startswith(("{", "[")):
        return False
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


@cache
def _patterns(language: str) -> list[tuple[int, re.Pattern[str]]]:
    """Compiled one language at a time: a block that is what its tag says needs no others."""
    signature = SIGNATURES.get(language, Signature(()))
    return [
        (weight, re.compile(pattern, re.MULTILINE))
        for weight, patterns in ((SURE, signature.telling), (1, signature.suggestive))
        for pattern in patterns
    ]
