"""What `.gitattributes` files say of who wrote a file, as GitHub reads them."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct

from aigi_analyzers.regexes import regex
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.project import Project
from aigi_scorer.inputs.tree import patterns_of, top_of

_LINE = regex(r'(?m)^[ \t]*(?:"([^"\n]+)"|([^\s#]\S*))[ \t](.*linguist-.*)')
_SETTING = regex(r"(?<!\S)([-!]?)(linguist-\w+)(?:=(\S*))?")


class _Rule(Struct, frozen=True):
    home: Path
    pattern: str
    attribute: str
    value: bool | None


class Attributes:
    """Read here and not by git, so that they hold in an export, and as of an earlier commit."""

    def __init__(self, project: Project) -> None:
        self._project, self._top = project, top_of(project)
        self._rules = cache(self._rules_at)

    def value(self, attribute: str, folder: Path, name: str) -> bool | None:
        for rule in self._rules(folder, name.rpartition("/")[0]):
            if rule.attribute == attribute:
                below = (folder / name).relative_to(rule.home).as_posix()
                if patterns_of((rule.pattern,)).match_file(below):
                    return rule.value
        return None

    def _rules_at(self, folder: Path, below: str) -> list[_Rule]:
        """The one that outranks the others comes first."""
        home = folder / below
        if not home.is_relative_to(self._top):
            return []
        parent = (folder, below.rpartition("/")[0]) if below else (folder.parent, "")
        above = self._rules(*parent) if home != self._top else []
        return [*reversed(list(self._rules_in(home))), *above]

    def _rules_in(self, folder: Path) -> Iterator[_Rule]:
        try:
            text = self._project.governing_text(self._project.name_of(folder / ".gitattributes"))
        except ScorerError:
            return
        for quoted, bare, settings in _LINE.findall(text) if text else ():
            for sign, attribute, given in _SETTING.findall(settings):
                value = None if sign == "!" else sign != "-" and given != "false"
                yield _Rule(folder, quoted or bare, attribute, value)
