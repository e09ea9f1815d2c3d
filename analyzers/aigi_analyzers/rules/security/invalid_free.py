"""Memory or a handle is released twice, or by the wrong call."""

from collections.abc import Iterator

from aigi_analyzers.memory.lifetimes import misuses
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code


@rule(
    "security",
    "vulnerability_score secure_coding_practices",
    "high",
    fix="Release it once, with the call that belongs to what made it.",
    cwe=415,
)
def invalid_free(code: Code) -> Iterator[Fault]:
    """Memory or a handle is released twice, or by the wrong call.

    Either corrupts the allocator's own records. `new[]` needs `delete[]`, and `malloc`
    needs `free`.

    Bad (a.cpp):
        void fill(int count) {
            int *slots = new int[count];
            delete slots;
        }
    Good (a.cpp):
        void fill(int count) {
            int *slots = new int[count];
            delete[] slots;
        }
    """
    for release, place in misuses("second release", code):
        yield Fault(place, f"`{release.pointer}` is released again after {release.told}")
    for making, place in misuses("wrong release", code):
        needed = code.knowledge.memory.released_by[making.how]
        message = f"`{making.pointer}` comes from {making.told}, and needs `{needed}`"
        yield Fault(place, message, "medium")
