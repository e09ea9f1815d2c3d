"""Errors that are values, and the calls that give or drop them."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Errors:
    pass
