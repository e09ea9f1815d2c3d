"""Memory or a handle is released twice, or by the wrong call."""

from collections.abc import Iterator

from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.rules.security.use_after_free import earlier, of_kind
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
    for each in of_kind("second release", code):
        yield Fault(each.place, f"`{each.pointer}` is released again after {earlier(each)}")
    for each in of_kind("wrong release", code):
        release = code.knowledge.memory.released_by[each.earlier.how]
        message = f"`{each.pointer}` comes from {earlier(each)}, and needs `{release}`"
        yield Fault(each.place, message, "medium")
