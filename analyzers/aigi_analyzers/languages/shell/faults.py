"""Which errors are the script's. The grammar refuses some valid code, and accepts a stray `fi`."""

import re
from collections import Counter

from tree_sitter import Node as Raw

from aigi_analyzers.languages.parsed import ParseFault
from aigi_analyzers.languages.shell.programs import looks_like_script
from aigi_analyzers.languages.treesitter.faults import first_fault
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import Source

_PAIRS = (("if", "fi"), ("case", "esac"), ("do", "done"), ("{", "}"))
_INERT = regex(
    r"""(?<![^\s;])\#[^\n]* | \\. | '[^']*+'? | \$\{[^{}\n]*+\}?
    | "(?: [^"\\$]++ | \\.?
      | \$\( (?:[^()"']++ | "(?:[^"\\]++|\\.)*+" | '[^']*+' | \([^()]*+\)){0,50}+ \) | \$ )*+"?
    | (?<!<)<<-?[ ]?['"\\]?(?P<end>[A-Za-z_]\w*+)['"]?(?P<rest>[^\n]*+)
      (?:\n(?![ \t]*(?P=end)\b)[^\n]*+)*+""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORD = regex(r"(?<![^\s;&|()])(?:if|fi|case|esac|do|done|then|elif|\{|\})(?![^\s;&|()<>])")
_STARTS_COMMAND = regex(r"(?:[\n;&|(){}!\]]|\b(?:then|do|else|fi|done|esac|if))[ \t]*\Z")
# A quote that is left open, or backticks, within which quotes start afresh.
_LOST_TRACK = regex("[\0`]")
_OTHER_SHELLS = regex(r"\b(?:fish|zsh|t?csh|expect|tclsh|bats)\b")
_HANDS_OVER = regex(r"\bexec\b.{0,200}\$\{?0|^(?:exec [^\d<>]|exit\b).*\n\s*+[^\s#]", re.M)


def fault_in(root: Raw, source: Source) -> ParseFault | None:
    """Certain where the grammar objects, and the keywords do not pair up either."""
    fault = first_fault(root) or _stray_keyword(root)
    if fault and looks_like_script(source) and not _is_foreign(source):
        unpaired = _unpaired(source.text)
        return ParseFault(fault.line, unpaired, certain=True) if unpaired else fault
    return fault


def _is_foreign(source: Source) -> bool:
    """It is for another shell, or hands over to a program whose text may follow."""
    shebang = source.text[:80].partition("\n")[0] if source.text.startswith("#!") else ""
    extension = (source.name or "").rpartition(".")[2]
    return bool(_OTHER_SHELLS.search(f"{extension} {shebang}") or _HANDS_OVER.search(source.text))


def _unpaired(text: str) -> str | None:
    """A keyword needs its partner only where a command may stand. The partner counts anywhere."""
    bare = "\n" + _INERT.sub(_blanked, text)
    if _LOST_TRACK.search(bare):
        return None
    found = list(_KEYWORD.finditer(bare))
    anywhere = Counter(each[0] for each in found)
    leading = Counter(
        each[0]
        for each in found
        if each[0] == "{" or _STARTS_COMMAND.search(bare, max(0, each.start() - 99), each.start())
    )
    for one, other in (*_PAIRS, *(pair[::-1] for pair in _PAIRS)):
        if leading[one] > anywhere[other]:
            return f"`{one}` has no `{other}`"
    return "`if` has no `then`" if leading["if"] + leading["elif"] > anywhere["then"] else None


def _blanked(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] in "'\"" and (len(text) == 1 or text[-1] != text[0]):
        return "\0"
    return "" if text[0] == "#" else f"_{found['rest'] or ''}"


def _stray_keyword(root: Raw) -> ParseFault | None:
    for each in root.named_children:
        if each.type == "command" and each.text in (b"fi", b"done", b"esac", b"}"):
            return ParseFault(each.start_point.row + 1, "unexpected text", certain=False)
    return None
