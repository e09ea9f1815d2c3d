"""Source files that hold nothing but data."""

import re
from pathlib import Path

from aigi_analyzers.source import Limits
from aigi_scorer._decoding import read_text
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.files import is_oversized
from aigi_scorer.inputs.identify import language_of_path

# No other call is allowed, or else a long string would be a way to hide code.
_DECODERS = (
    r"Buffer\.from|JSON\.parse|Object\.freeze|atob|new\ (?:\w+Array|Map|Set)|json\.loads|frozenset"
    r"|bytes\.fromhex|base64\.b\d\ddecode|(?:zlib|gzip|bz2|lzma)\.\w+"
)
_SHARED = rf"""[][(){{}}\s,;:+-]++ | \.?\d[\w.]*+ | (?:{_DECODERS})\( | \w++\ *+:
    | b?"(?:[^"\\\n]++|\\(?s:.))*+" | b?'(?:[^'\\\n]++|\\(?s:.))*+'"""
_SCRIPT = rf"""{_SHARED} | //.*+ | /\*(?s:.*?)\*/ | `(?:[^`\\$]++|\\(?s:.)|\$(?!\{{))*+`
    | (?:true|false|null|export|default|as\ const)\b | import\ [\w\s*{{}},]++(?=["'])
    | (?:(?:const|let|var)\ [\w$]++(?::[^=\n(]++)?|module\.exports)\ *+="""
_PYTHON = rf"""\#.*+ | b?"{{3}}(?s:.*?)"{{3}} | b?'{{3}}(?s:.*?)'{{3}} | (?:True|False|None)\b
    | import\ \w++ | \w++(?::[^=\n(]++)?\ *+= | {_SHARED}"""
_TOKENS = {"javascript": _SCRIPT, "typescript": _SCRIPT, "python": _PYTHON}


def is_oversized_data(path: Path, limits: Limits) -> bool:
    """It is past the limit for code, and only gives names to literals."""
    token = _TOKENS.get(language_of_path(path.name) or "")
    if not token or not is_oversized(path, limits):
        return False
    try:
        text = read_text(path, path.name)
    except ScorerError:
        return False
    return not re.sub(rf"{token} | ((?s:.+))", r"\1", text, flags=re.VERBOSE)
