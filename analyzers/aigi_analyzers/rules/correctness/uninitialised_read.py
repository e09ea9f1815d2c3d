"""A number or a pointer is read before anything is stored in it."""

from collections.abc import Iterator

from aigi_analyzers.memory.unset import unset_reads
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code


@rule(
    "correctness",
    "logic_consistency",
    "high",
    fix="Give the variable a value where it is declared.",
    cwe=457,
)
def uninitialised_read(code: Code) -> Iterator[Fault]:
    """A number or a pointer is read before anything is stored in it.

    It holds whatever was in that memory, so the result differs from run to run.

    Bad (a.c):
        int total(const int *prices, int count) {
            int sum;
            for (int i = 0; i < count; i++) sum += prices[i];
            return sum;
        }
    Good (a.c):
        int total(const int *prices, int count) {
            int sum = 0;
            for (int i = 0; i < count; i++) sum += prices[i];
            return sum;
        }
    """
    for read in unset_reads(code):
        yield Fault(read, f"`{read.name}` is read before it is set", subject=read.name)
