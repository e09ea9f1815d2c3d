"""What each variable holds at one point of the walk. A branch costs only what it changes."""

from collections.abc import Iterable
from itertools import chain

from aigi_analyzers.taint.labels import either
from aigi_analyzers.taint.summary import Value

Changes = dict[str, Value]


class Scopes:
    """Keys are names, and paths such as `req.query.id` that were checked or set."""

    def __init__(self) -> None:
        self._layers: list[Changes] = [{}]
        self._paths: dict[str, set[str]] = {}

    def get(self, key: str) -> Value | None:
        for layer in reversed(self._layers):
            if key in layer:
                value = layer[key]
                return None if value is _FORGOTTEN else value
        return None

    def has_paths(self, name: str) -> bool:
        return name in self._paths

    def assign(self, key: str, value: Value) -> None:
        """A new value, of which no earlier check holds."""
        for path in self._paths.get(key.partition(".")[0], ()):
            if path.startswith(f"{key}."):
                self._layers[-1][path] = _FORGOTTEN
        self.refine(key, value)

    def refine(self, key: str, value: Value) -> None:
        name, dot, _ = key.partition(".")
        if dot:
            paths = self._paths.setdefault(name, set())
            if len(paths) >= _MOST_PATHS and key not in paths:
                return
            paths.add(key)
        self._layers[-1][key] = value

    def open(self) -> None:
        self._layers.append({})

    def close(self) -> Changes:
        return self._layers.pop()

    @property
    def depth(self) -> int:
        return len(self._layers)

    def since(self, depth: int) -> Changes:
        """All that was changed in the layers opened after `depth`."""
        changes: Changes = {}
        for layer in self._layers[depth:]:
            changes |= layer
        return changes

    def join(self, outcomes: Iterable[Changes | None]) -> bool:
        """Go on after any one of some branches. None is one that never gets here."""
        live = [each for each in outcomes if each is not None]
        if not any(live):
            return bool(live)
        for key in dict.fromkeys(chain.from_iterable(live)):
            earlier = self.get(key)
            options = [each.get(key, earlier) for each in live]
            known = [each for each in options if each is not None and each is not _FORGOTTEN]
            # A path that only some branches checked is as it was before any check.
            is_lost = not known or ("." in key and len(known) < len(options))
            self._layers[-1][key] = _FORGOTTEN if is_lost else either(known)
        return True


_FORGOTTEN = Value((), "")
_MOST_PATHS = 200
