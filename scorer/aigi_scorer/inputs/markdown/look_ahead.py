"""The fence lines that lie ahead, and how much more of the text may be read twice."""

from bisect import bisect_right
from collections.abc import Iterator

_PASSES = 4
_LEAST = 200_000


class LookAhead:
    """Recovery reads past a block's end. If every block did, the scan would be quadratic."""

    def __init__(self, text: str) -> None:
        lines = enumerate(text.split("\n"))
        self._marked = [number for number, line in lines if "```" in line or "~~~" in line]
        self.allowance = _LEAST + _PASSES * len(text)
        """In characters."""
        self.furthest = 0
        """The last line looked at for the present block."""

    def marked_between(self, after: int, limit: int) -> Iterator[int]:
        for index in range(bisect_right(self._marked, after), len(self._marked)):
            if self._marked[index] >= limit:
                return
            self.furthest = max(self.furthest, self._marked[index])
            yield self._marked[index]
