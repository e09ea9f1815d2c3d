"""What a check is held to, and which files it is about."""

from collections.abc import Collection, Sequence
from pathlib import Path

from msgspec import Struct

from aigi_analyzers.scales import SEVERITIES
from aigi_scorer.errors import ScorerError
from aigi_scorer.gating.past import Past


class Gate(Struct, frozen=True, kw_only=True):
    """Files go by their paths from the project's root."""

    fail_on: str = "high"
    fail_under: float | None = None
    limits_complexity: bool = False
    wants_a_tangle: bool = False
    """Then a function is held to a limit that nobody chose only if it is tangled too."""
    pasts: Sequence[Past] = ()
    """What any of these had is not new."""
    baseline: Path | None = None
    """If there is none, a change is held against the project's own."""
    writes_baseline: bool = False
    named: Collection[str] | None = None
    """The files that a hook was given. It has no say on the other changed ones."""
    in_full: Collection[str] = ()
    """Files in which old findings count too."""
    is_for_an_agent: bool = False
    """It must not excuse itself, and has no benefit of the doubt where it weakens a test."""

    def __post_init__(self) -> None:
        if self.fail_under is not None and not 0 <= self.fail_under <= 100:
            raise ScorerError(f"--fail-under must be from 0 to 100, not {self.fail_under:g}")

    @property
    def severities(self) -> Sequence[str]:
        """Those that fail."""
        return SEVERITIES[SEVERITIES.index(self.fail_on) :] if self.fail_on in SEVERITIES else ()

    @property
    def is_of_a_change(self) -> bool:
        return bool(self.pasts) or self.is_hook

    @property
    def is_hook(self) -> bool:
        """A hook shows no score and lists little but what fails, so it can do less."""
        return self.named is not None

    def is_touched(self, name: str) -> bool:
        """Whether a file is part of the change that is being judged."""
        is_given = self.named is None or name in self.named
        return self.is_of_a_change and is_given and not self.is_unchanged(name)

    def is_unchanged(self, name: str) -> bool:
        return any(past.has_unchanged(name) for past in self.pasts)

    def concerns(self, names: Collection[str]) -> bool:
        """A change may break a file that it does not touch, such as a caller."""
        if self.named is None or any(name in self.named for name in names):
            return True
        return all(map(self.is_unchanged, names))
