"""In a large suite, the tests of a file are followed ever less often while they show nothing new.

That can only leave reach out, so no padding earns more than following every test would.
"""

from collections import defaultdict

from aigi_analyzers.linking import Place
from aigi_analyzers.test_reach.interpreter.files import Files
from aigi_analyzers.test_reach.interpreter.values import File, Visit

# After so many idle tests in a row, each further one lengthens the wait by so many tests.
_PATIENCE, _BACK_OFF = 2, 8


class Progress:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._unnamed = files.production_names()
        self._seen: dict[Place, set[int]] = defaultdict(set)
        self._idle: dict[File, int] = defaultdict(int)
        self._waits: dict[File, int] = defaultdict(int)

    def skips(self, file: File, test: Place) -> bool:
        """The first test to name a function or a class is always followed."""
        if names := self._files.unit(test).mentions & self._unnamed:
            self._unnamed -= names
            return False
        self._waits[file] -= 1
        return self._waits[file] >= 0

    def note(self, file: File, visits: list[Visit]) -> None:
        self._idle[file] += 1
        for place, hits in (each for visit in visits for each in visit.hits.items()):
            if not self._seen[place].issuperset(hits):
                self._seen[place].update(hits)
                self._idle[file] = 0
        self._waits[file] = (self._idle[file] - _PATIENCE) * _BACK_OFF
