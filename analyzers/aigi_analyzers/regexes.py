"""Regular expressions that are compiled on first use. A run needs few of them."""

import re
from typing import AnyStr, Generic, cast


def regex(pattern: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """For a module's constants. Call its methods: `re` does not take it, nor is it a `match.re`."""
    return cast("re.Pattern[AnyStr]", _Deferred(pattern, flags))


class _Deferred(Generic[AnyStr]):
    def __init__(self, pattern: AnyStr, flags: int) -> None:
        self.pattern: AnyStr = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> object:
        """Asked once for each name, so a later call costs what the pattern's own does."""
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found
