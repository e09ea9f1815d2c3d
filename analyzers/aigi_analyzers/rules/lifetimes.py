"""Memory that is used before or after its time, or is released wrongly or never."""

from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.memory.buffers import POINTERS, made_by, making_of
from aigi_analyzers.facts.memory.lifetimes import Mishap, mishaps_in
from aigi_analyzers.facts.memory.unset import unset_reads
from aigi_analyzers.rules.rule import Fault, rule

_MEASURES = "vulnerability_score secure_coding_practices"


@rule(
    "security",
    _MEASURES,
    "high",
    fix="Release it after its last use, and return only memory that outlives the call.",
    cwe=416,
)
def use_after_free(code: Code) -> Iterator[Fault]:
    """Memory or a handle is used after it was released, or a local's address is returned.

    By then the memory may hold something else, which an attacker can often choose. It is reported
    where every path to the use passes the release, within one function.

    Bad (a.c):
        #include <stdlib.h>
        struct node { struct node *next; };
        void clear(struct node *head) {
            for (struct node *at = head; at; at = at->next) free(at);
        }
    Good (a.c):
        #include <stdlib.h>
        struct node { struct node *next; };
        void clear(struct node *head) {
            for (struct node *next; head; head = next) {
                next = head->next;
                free(head);
            }
        }
    """
    for each in _of_kind("use", code):
        yield Fault(each.place, f"`{each.pointer}` is used after {_earlier(each)}")
    for each_return in code.module.every(m.Return) if code.knowledge.memory.entry else ():
        match each_return.value:
            case m.Name(name) as value if _dangles(value, code):
                yield Fault(value, f"`{name}` is returned, and ends with the call")
            case m.Opaque("dangling", [m.Name(name), value]):
                yield Fault(value, f"the result refers to `{name}`, which ends with the call")


def _dangles(result: m.Name, code: Code) -> bool:
    making = making_of(result, code) if set(POINTERS) & set(result.unit.results) else None
    return making is not None and making.unit is result.unit and made_by(making, code) == "stack"


@rule(
    "security",
    _MEASURES,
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
    for each in _of_kind("second release", code):
        yield Fault(each.place, f"`{each.pointer}` is released again after {_earlier(each)}")
    for each in _of_kind("wrong release", code):
        release = code.knowledge.memory.released_by[each.earlier.how]
        message = f"`{each.pointer}` comes from {_earlier(each)}, and needs `{release}`"
        yield Fault(each.place, message, "medium")


@rule(
    "performance",
    "resource_usage",
    "medium",
    fix="Release it on every path, or give it to an owner such as `std::unique_ptr`.",
    cwe=401,
)
def memory_leak(code: Code) -> Iterator[Fault]:
    """A function loses the only pointer to memory or a handle that it took.

    A long-running program runs out. A pointer that is returned, stored or handed to another
    function has an owner, and is left alone. So is whatever `main` holds when it ends.

    Bad (a.c):
        #include <stdio.h>
        int first(const char *path) {
            FILE *file = fopen(path, "r");
            return file ? fgetc(file) : -1;
        }
    Good (a.c):
        #include <stdio.h>
        int first(const char *path) {
            FILE *file = fopen(path, "r");
            if (!file) return -1;
            int letter = fgetc(file);
            fclose(file);
            return letter;
        }
    """
    for each in _of_kind("leak", code):
        line = (
            each.place.end_line if isinstance(each.place, (m.Function, m.Loop)) else each.place.line
        )
        message = f"what `{each.earlier.how}` gives to `{each.pointer}` is lost at line {line}"
        yield Fault(each.earlier.node, message)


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


def _of_kind(kind: str, code: Code) -> list[Mishap]:
    return [each for each in code.fact(mishaps_in) if each.kind == kind]


def _earlier(mishap: Mishap) -> str:
    return f"`{mishap.earlier.how}` on line {mishap.earlier.node.line}"
