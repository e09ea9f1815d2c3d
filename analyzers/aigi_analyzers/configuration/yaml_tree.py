"""YAML as a tree that knows its lines. Nothing is constructed, and an alias is never copied."""

from collections.abc import Iterator
from itertools import islice
from typing import Literal

import yaml
from msgspec import Struct, field

from aigi_analyzers.source import LimitError, Limits

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_MOST_MERGED = 20


class YamlError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


class Item(Struct, eq=False):
    kind: Literal["text", "list", "map", "nothing"]
    line: int = 1
    text: str = ""
    keeps_lines: bool = False
    """Each line of the text is a line of the file, from `line` on."""
    tag: str | None = None
    items: list["Item"] = field(default_factory=list)
    """A list's items, or the maps that are merged into a map."""
    members: dict[str, tuple[int, "Item"]] = field(default_factory=dict)
    """A map's own values, with the lines of their keys."""

    def __bool__(self) -> bool:
        return self.kind != "nothing"

    def __getitem__(self, key: str) -> "Item":
        found = (each.members[key][1] for each in self._with_merged() if key in each.members)
        return next(found, NOTHING)

    def listed(self) -> list["Item"]:
        """Where one value may stand for a list of one."""
        return self.items if self.kind == "list" else [self] if self else []

    def lines(self, text: str) -> list[int]:
        """Where each line of its text, or of one made from that, stands in the file."""
        return [self.line + self.keeps_lines * n for n in range(text.count("\n") + 1)]

    def entries(self) -> Iterator[tuple[str, int, "Item"]]:
        return ((key, line, value) for key, (line, value) in self.members.items())

    def _with_merged(self) -> Iterator["Item"]:
        maps: list[Item] = [self] if self.kind == "map" else []
        for each in islice(maps, _MOST_MERGED):
            yield each
            maps += each.items[:_MOST_MERGED]


NOTHING = Item("nothing")


class Stream:
    """Every document of a text. Raises `YamlError` and `LimitError`."""

    def __init__(self, text: str, limits: Limits) -> None:
        self.documents: list[Item] = []
        self.maps: list[Item] = []
        self.repeats: list[tuple[int, str]] = []
        """Each key that its map already had."""
        self.strays: list[tuple[int, str]] = []
        """Each alias that no anchor comes before."""
        self._limits = limits
        self._anchors: dict[str, Item] = {}
        self._open: list[Item] = []
        self._keys: list[Item | None] = []
        try:
            for event in yaml.parse(text.encode("utf-8", "replace"), _LOADER):
                self._take(event)
        except yaml.MarkedYAMLError as error:
            mark = error.problem_mark or error.context_mark
            # The parser only learns on the next line that a key had no colon.
            mark = error.context_mark if "simple key" in (error.context or "") else mark
            raise YamlError(mark.line + 1 if mark else 1, error.problem or "bad YAML") from None
        except yaml.YAMLError:
            raise YamlError(1, "a control character is not allowed in YAML") from None

    def _take(self, event: yaml.Event) -> None:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            is_block = event.style in ("|", ">")
            item = Item("text", line + is_block, event.value, event.style == "|", event.tag)
            self._add(self._anchored(item, event.anchor))
        elif isinstance(event, yaml.CollectionStartEvent):
            is_map = isinstance(event, yaml.MappingStartEvent)
            self._begin(Item("map" if is_map else "list", line, tag=event.tag), event.anchor)
        elif isinstance(event, yaml.CollectionEndEvent):
            self._keys.pop()
            self._add(self._open.pop())
        elif isinstance(event, yaml.AliasEvent):
            self.strays += [] if event.anchor in self._anchors else [(line, event.anchor)]
            self._add(self._anchors.get(event.anchor, NOTHING))

    def _begin(self, item: Item, anchor: str | None) -> None:
        if len(self._open) >= self._limits.nesting_depth:
            raise LimitError("nesting_depth", self._limits)
        self._open.append(self._anchored(item, anchor))
        self._keys.append(None)
        self.maps += [item] if item.kind == "map" else []

    def _anchored(self, item: Item, anchor: str | None) -> Item:
        if anchor:
            self._anchors[anchor] = item
        return item

    def _add(self, item: Item) -> None:
        if not self._open:
            self.documents.append(item)
        elif self._open[-1].kind == "list":
            self._open[-1].items.append(item)
        elif (key := self._keys[-1]) is None:
            self._keys[-1] = item
        else:
            self._keys[-1] = None
            self._set(self._open[-1], key, item)

    def _set(self, holder: Item, key: Item, value: Item) -> None:
        if key.text == "<<":
            holder.items += (each for each in value.listed()[:_MOST_MERGED] if each.kind == "map")
        elif key.kind == "text":
            self.repeats += [(key.line, key.text)] if key.text in holder.members else []
            holder.members[key.text] = key.line, value


class Visits:
    """An alias makes one item turn up in many places. It is checked in the first."""

    def __init__(self) -> None:
        self._seen: set[Item] = set()

    def is_first(self, item: Item) -> bool:
        is_new = bool(item) and item not in self._seen
        self._seen.add(item)
        return is_new

    def listed(self, item: Item) -> list[Item]:
        if item.kind == "list" and not self.is_first(item):
            return []
        return [each for each in item.listed() if self.is_first(each)]
