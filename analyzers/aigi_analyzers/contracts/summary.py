"""What a unit promises, and how it uses what others promise."""

from typing import Literal

from msgspec import Struct

from aigi_analyzers.semantic.compact import Compact
from aigi_analyzers.semantic.symbols import Callee, Reference, ResultUse, Site


class Promise(Struct, frozen=True, array_like=True):
    """What a caller can count on, besides the signature."""

    is_async: bool
    is_abstract: bool
    gives_nothing: bool
    """It does its work, and ends without a result on every path."""
    can_fail: bool
    """Its last result is an error."""


class ContractCall(Compact, frozen=True):
    callee: Callee
    use: ResultUse
    site: Site
    is_caught: bool
    """It stands where its error is silenced."""
    is_unchecked: bool = False
    """Its file tells the compiler to check no types."""
    may_be_absent: bool = False
    """Its author allows for the callee's not being there, or lets other code supply it."""


class Imported(Struct, frozen=True, array_like=True):
    target: Reference
    site: Site
    is_caught: bool
    is_needed: bool = True
    """Otherwise it is a type, or is never read, and the compiler erases it."""


class Load(Struct, frozen=True, array_like=True):
    """An import that nothing guards."""

    module: str
    members: tuple[str, ...]
    site: Site
    use: Literal["value", "type", "unread"] = "value"
    """A compiler erases one that is for types, and one whose names are never read."""
    when: Literal["hoisted", "in turn", "later", "perhaps"] = "in turn"
    is_file: bool = False


class TopLevel(Struct, frozen=True, array_like=True):
    """What happens as a module loads, besides its imports."""

    bound: tuple[tuple[str, int], ...] = ()
    """The names that cannot be read before their statement has run, each with its `order`."""
    reads: tuple[tuple[Reference, Site], ...] = ()
    """What it surely reads of other modules."""
    is_script: bool = False


class UnitContract(Struct, frozen=True, array_like=True):
    promise: Promise | None = None
    """None where a decorator may have changed the function."""
    site: Site | None = None
    """Where a method stands, if its class has a base."""
    calls: tuple[ContractCall, ...] = ()
    imports: tuple[Imported, ...] = ()
    loads: tuple[Load, ...] = ()
    top_level: TopLevel | None = None
