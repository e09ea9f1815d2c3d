"""What the programs that a script starts do."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Commands:
    pass
