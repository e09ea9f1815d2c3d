"""Tell a line of prose from a line of code, in any programming language."""

from itertools import pairwise

from aigi_analyzers.regexes import regex

# A line shows what it is within this many characters, and the bound keeps matching linear.
HEAD = 300
REASONING_TAGS = "think|thinking|reasoning|thought|scratchpad"

_STRING_OR_COMMENT = regex(
    r"""(?<![^\W\dfrbFRB])'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|(?:^|\s)(?:#|//|/\*|-- ).*"""
)
_MARKUP = regex(
    r"[•◦▪‣\u2013—*+-]\s+[^\s\d(]|\d{1,3}[.)]\s|\*\*\w[^*]*\*\*|>(?:\s|$)|#{2,6}\s|\|.*\|$"
    r"|!?\[[^]]+\]\("
    rf"|</?(?:answer|details|summary|{REASONING_TAGS}|response|solution|output)>|`[^`]+`:?$"
    # What stands around tool calls, and the calls that write nothing.
    r"|</?(?:\w+:)?(?:[a-z]+_[a-z_]+|bolt[A-Z]\w+|lov-[\w-]+|invoke|parameter|result)\b[^<>]*>$"
    r"|<(?:path|(?:\w+:)?parameter\b[^<>]*)>[^<>]*</[\w:]+>$"
)
_LABEL = regex(r"\(?[A-Z][a-z]+(?:[ ,'\u2019-]+\w+)*+(?: \([^()]*\))?[:.!?]\)?$")
_WORD_RUN = regex(r"(?<![\w.])[^\W\d_][\w'\u2019-]*+(?:[,:]? +`?[^\W\d_][\w'\u2019-]*+`?){2,}")
_FOREIGN_TEXT = regex(r"[\u3000-\u303f\uff01-\uff1f]|^[^\x00-\x7f]{2}[^=(]*$")
KEYWORDS = frozenset(
    """abstract and as assert async await bool boolean case catch char class const constexpr def
    default del do double elif else enum except export extends extern final float fn for from func
    function global if impl implements import in inline instanceof int interface is lambda let long
    mut namespace new nonlocal not of or override package private protected pub public raise
    readonly return static string struct template throw throws type typedef typename typeof
    unsigned using var virtual void while with yield""".split()
)
_RULER = regex(r"[-=_*~─━═—\u2013]{3,}+(?:[^-=─━═]{1,80}[-=─━═]{3,}+)?$")


def is_ruler(line: str) -> bool:
    """A row of dashes or the like, perhaps with a title in it."""
    return bool(_RULER.match(line.strip()[:HEAD]))


def is_prose(line: str) -> bool:
    line = line.strip()[:HEAD]
    if _MARKUP.match(line):
        return True
    code = _STRING_OR_COMMENT.sub('""', line)
    if code.endswith((";", "{")) or code.split(" ", 1)[0] in ("import", "global", "def", "class"):
        return False
    if _LABEL.match(code) or _FOREIGN_TEXT.search(code):
        return True
    return any(_reads_as_words(run.split()) for run in _WORD_RUN.findall(code))


def _reads_as_words(words: list[str]) -> bool:
    """Code puts a keyword or a comma between two names; a sentence need not."""
    joins = sum(
        left not in KEYWORDS and right not in KEYWORDS and not left.endswith((",", ":"))
        for left, right in pairwise(words)
    )
    return joins >= 2


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())
