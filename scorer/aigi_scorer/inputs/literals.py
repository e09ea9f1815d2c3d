"""Source files that hold nothing but data."""

import re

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
# With no round bracket and no macro, there is neither a function nor a call.
_C = r"""//.*+ | /\*(?s:.*?)\*/ | \#\ *+(?:include|pragma|ifndef|endif)\b.*+ | \#define\ \w++\n
    | [][{}\s\w,;:=*&|.+-]++ | "(?:[^"\\\n]++|\\(?s:.))*+" | '(?:[^'\\\n]++|\\.)*+' """
_TOKENS = {"javascript": _SCRIPT, "typescript": _SCRIPT, "python": _PYTHON, "c": _C, "cpp": _C}


def is_only_data(name: str, text: str) -> bool:
    """It only gives names to literals."""
    token = _TOKENS.get(language_of_path(name) or "")
    return bool(token) and not re.sub(rf"{token} | ((?s:.+))", r"\1", text, flags=re.VERBOSE)
