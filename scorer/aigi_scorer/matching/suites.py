"""What must be known of a version of some files, to tell later whether its tests were weakened."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.knowledge.layouts import role_by_path
from aigi_analyzers.regexes import regex
from aigi_analyzers.test_reach.summary import DeclaredTest, SpecialCase, key_of
from aigi_scorer.inputs.identify import is_code, language_of_path
from aigi_scorer.scoring.entries import Entry

_WORD = regex(r"[^\W\d]\w*")
_TEMPLATE = regex(r"\.(?:html?|jinja2?|j2|erb|ejs|hbs|cshtml|razor|sql|graphql)$")


class FileVersion(Struct, frozen=True, array_like=True):
    tests: tuple[DeclaredTest, ...] = ()
    words: tuple[int, ...] = ()
    """The keys of the words in its code under test."""
    functions: tuple[int, ...] = ()
    """The keys of the names of its functions under test."""
    special_cases: tuple[SpecialCase, ...] = ()
    is_read: bool = True
    is_in_answer: bool = False


Version = Mapping[str, FileVersion]
"""By path from the root. An answer's unnamed blocks have the empty one."""


def bears_on_tests(name: str) -> bool:
    return is_code(language_of_path(name)) or bool(_TEMPLATE.search(name))


def file_version(name: str, entries: Sequence[Entry], text: str = "") -> FileVersion:
    """`text` serves where nothing was analysed."""
    facts = [entry.facts for entry in entries if entry.facts]
    version = FileVersion(
        tests=tuple(test for each in facts for test in each.tests),
        is_read=all(e.units and e.facts and e.facts.syntax_valid is not False for e in entries),
        is_in_answer=any(entry.snippet.is_in_answer for entry in entries),
    )
    if role_by_path(name) == "test support":
        return version
    texts = [text] if text and not version.tests else map(_under_test, entries)
    return replace(
        version,
        words=_keys(word for each in texts for word in _WORD.findall(each)),
        functions=_keys(u.name for each in facts for u in each.units[1:] if not u.is_test),
        special_cases=tuple(case for each in facts for case in each.special_cases),
    )


def for_keeping(version: Version) -> dict[str, FileVersion]:
    """Less all that no later comparison reads."""
    used = {word for file in version.values() for test in file.tests for word in test.words}
    slim = {
        name: replace(
            file,
            tests=tuple(replace(test, calls=()) for test in file.tests),
            words=tuple(filter(used.__contains__, file.words)),
            functions=tuple(filter(used.__contains__, file.functions)),
        )
        for name, file in sorted(version.items())
    }
    return {name: file for name, file in slim.items() if file.tests or file.words}


def _under_test(entry: Entry) -> str:
    """Beside tests, only functions count: an import goes with the last test that needs it."""
    if not (entry.facts and entry.facts.tests):
        return entry.snippet.text
    lines = entry.snippet.text.split("\n")
    units = (unit for unit in entry.units[1:] if not unit.is_test and not unit.parent)
    return "\n".join(line for unit in units for line in lines[unit.line - 1 : unit.end_line])


def _keys(words: Iterable[str]) -> tuple[int, ...]:
    return tuple(sorted(set(map(key_of, set(words)))))
