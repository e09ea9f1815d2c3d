"""The base of the records that a program has one of for every call."""

from msgspec import Struct


class Compact(Struct, frozen=True, gc=False, omit_defaults=True):
    """Decoding copies whatever was written out, so defaults are left out and stay shared."""
