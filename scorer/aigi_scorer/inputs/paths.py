"""Recognise file paths in text, without looking at any file."""

import re
from collections.abc import Iterator

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.identify import language_of_path

_LONGEST = 400
_PATH = regex(r"(?:[A-Za-z]:)?[\w./\\@~$+%\[\]() -]+")
# Brackets count only around a folder or stem, as web frameworks use them: `app/[id]/page.tsx`.
_WORD = regex(
    r"`([^`]{1,400})`|(?:\w++://\S++)|((?:[\w./\\@~$+%-]|(?<=/)[\[(][\w.\[-]{1,40}[\])]{1,2})++)"
)
_PLACE = regex(r"(?::L?\d|#).*")
# Products whose names look like files.
_PRODUCTS = regex(
    r"(?:node|next|nuxt|vue|react|express|nest|three|d3|chart|angular|ember|backbone|p5|moment"
    r"|alpine|solid|discord|web3|ethers|tensorflow|pdf|anime)\.js|discord\.py|web3\.py",
    re.IGNORECASE,
)
# Members whose names look like files.
_MEMBERS = regex(
    r"(?:console|math|np|logger|logging)\.log|(?:process|os|meta)\.env"
    r"|(?:res|response|r|express|request)\.json|(?:self|this)\..*",
    re.IGNORECASE,
)


def as_path(text: str) -> str | None:
    """The text as a path with forward slashes, if it names a file of a kind that we know."""
    text = _PLACE.sub("", text[: _LONGEST + 1].strip().strip("\"'`"))
    if len(text) > _LONGEST or not _PATH.fullmatch(text) or language_of_path(text) is None:
        return None
    path = text.replace("\\_", "_").replace("\\", "/").removeprefix("./")
    name = path.rpartition("/")[2]
    is_extension = name.rfind(".") == 0 and language_of_path("x" + name) and name != ".env"
    if is_extension or _PRODUCTS.fullmatch(path) or _MEMBERS.fullmatch(path):
        return None
    return path


def paths_in(line: str) -> Iterator[tuple[str, int, int]]:
    """Each path in a line of prose, with where it starts and ends. URLs are passed over."""
    for word in _WORD.finditer(line):
        quoted, bare = word[1], word[2]
        if quoted and _is_one_path(quoted) and (path := as_path(quoted)):
            yield path, word.start(1), word.start(1) + len(_PLACE.sub("", quoted))
        elif quoted:
            for path, start, end in paths_in(quoted):
                yield path, word.start(1) + start, word.start(1) + end
        elif bare and not line.startswith("(", word.end()):
            bare = bare.rstrip(".")
            # A word such as "Makefile" with no quotes is as often the kind as the file.
            if ("." in bare or "/" in bare) and (path := as_path(bare)):
                yield path, word.start(), word.start() + len(bare)


def _is_one_path(quoted: str) -> bool:
    """`my app/main.py` is a path; `python main.py` and `a.py b.py` hold some."""
    first, space, _ = quoted.partition(" ")
    commands = (
        "python",
        "python3",
        "node",
        "pytest",
        "npx",
        "npm",
        "pip",
        "uv",
        "git",
        "cat",
        "sh",
    )
    return not space or not (first in commands or "." in first.lstrip("./") or " -" in quoted)
