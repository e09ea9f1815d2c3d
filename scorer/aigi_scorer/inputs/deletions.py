"""The files that an answer says to delete: by a command, in a patch, or in words."""

import posixpath
import re
from collections.abc import Iterator

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.markdown.scanner import prose_lines, scan
from aigi_scorer.inputs.paths import paths_in

_TYPED = ("", "bash", "sh", "shell", "zsh", "console", "text", "powershell", "ps1", "cmd", "bat")
_COMMAND = regex(r"(?:[$>] )?(?:git rm|rm|del|unlink|Remove-Item) +([^#|<>]+)")
_PATCH = regex(
    r"^(?:--- (?:a/)?(\S+).*\n\+\+\+ /dev/null|\*\*\* Delete File: (\S+)"
    r"|diff --git a/(\S+) .*\ndeleted file mode)",
    re.MULTILINE,
)
_QUOTED = regex(r"`([^`]{1,400})`")
_LINK = regex(r"\[[^\[\]]{0,200}\]\(([^()\s]{1,400})\)")
_MARKUP = regex(r"[`*\"]|^\W*?(?:\d+[.)])?\s+")
# In these, \0 stands for a path.
_PATHS = r"(\0(?:(?:,|,? and|,? &) \0)*)"
_GONE = r"(?:deleted|removed)"
_CLAUSE_END = (
    r"(?: (?:files?|modules?|entirely|completely|altogether|too|now|as well"
    r"|from (?:the|your) (?:project|repo|repository|tree|codebase)))*"
    r"(?= *(?:$|[.,;!(|)\u2013—-]|: *\S)| (?:and|as|since|because|which)\b)"
)
# The verb starts its clause, so "do not delete" is none. Nor is "remove the import from a.py".
_IN_WORDS = (
    re.compile(
        r"(?:^|[.,:;!|] |\b(?:and|then|also|now|just|please|simply|safely|can|should|must|so|I|we"
        r"|have|ve|ll|will|safe to|need to|files? to) )(?:files? )?"
        r"(?:delete|remove)d?(?: files?)?(?::| \|)? "
        r"(?:(?:the|both|old|now|unused|obsolete|legacy|faulty|redundant|entire|whole|files?"
        rf"|modules?|scripts?):?[ -])*{_PATHS}{_CLAUSE_END}",
        re.IGNORECASE,
    ),
    re.compile(
        rf"(?:^|[.,:;!|] |\b(?:files?|modules?|old|so) ){_PATHS}"
        r"(?: (?:is|are) (?:no longer \w+|obsolete|unused),?(?: and| so it)?)?"
        r"(?: (?:(?:can|should|must|will)(?: now)? be|ha(?:s|ve) been|was|were|is|are)"
        rf"(?: now| safely)? {_GONE}|(?::| [|\u2013—-]) (?:{_GONE}|delete this file)"
        rf"| \((?:{_GONE}|delete)){_CLAUSE_END}",
        re.IGNORECASE,
    ),
)
_LONGEST_LINE = 2000


def deleted_files(text: str) -> list[str]:
    """As written, with forward slashes. A command may name a folder."""
    found = ["".join(groups) for groups in _PATCH.findall(text)]
    for block in scan(text):
        # What a script removes when it runs is no word about the project.
        is_script = any(line.startswith("#!") for line in block.body[:1])
        if block.info.strip().lower() in _TYPED and not is_script:
            found += (name for line in block.body for name in _by_command(line))
    for _, line in prose_lines(text):
        if re.search(r"(?i)delet|remov|\brm ", line := line[:_LONGEST_LINE]):
            found += _in_prose(line)
    return sorted({posixpath.normpath(name.replace("\\", "/")) for name in found})


def _by_command(line: str) -> Iterator[str]:
    for part in re.split(r" *(?:&&|;) *", line):
        words = command[1].split() if (command := _COMMAND.match(part)) else []
        # That only stops git from tracking it.
        if "--cached" not in words:
            yield from (word.strip("\"'") for word in words if not word.startswith("-"))


def _in_prose(line: str) -> Iterator[str]:
    for quoted in _QUOTED.finditer(line):
        if not re.search(r"(?i)(?:\bnot|n't|\bnever) (?:\w+ )?$", line[: quoted.start()]):
            yield from _by_command(quoted[1])
    line = _LINK.sub(r"`\1`", line.replace("\0", ""))
    paths = list(paths_in(line))
    for _, start, end in reversed(paths):
        line = f"{line[:start]}\0{line[end:]}"
    plain = " ".join(_MARKUP.sub("", line).split())
    for match in (each for pattern in _IN_WORDS for each in pattern.finditer(plain)):
        first = plain.count("\0", 0, match.start(1))
        yield from (path for path, _, _ in paths[first : first + match[1].count("\0")])
