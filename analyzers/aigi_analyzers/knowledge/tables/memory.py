"""Calls that write to memory with no check."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Memory:
    pass
