"""Memory or a handle is used after it was released, or a local's address is returned."""

from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.memory.buffers import POINTERS, made_by, making_of
from aigi_analyzers.memory.lifetimes import misuses
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code


@rule(
    "security",
    "vulnerability_score secure_coding_practices",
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
    for release, place in misuses("use", code):
        yield Fault(place, f"`{release.pointer}` is used after {release.told}")
    for each_return in code.module.every(m.Return) if code.knowledge.memory.entry else ():
        match each_return.value:
            case m.Name(name) as value if _dangles(value, code):
                yield Fault(value, f"`{name}` is returned, and ends with the call")
            case m.Opaque("dangling", [m.Name(name), value]):
                yield Fault(value, f"the result refers to `{name}`, which ends with the call")


def _dangles(result: m.Name, code: Code) -> bool:
    making = making_of(result, code) if set(POINTERS) & set(result.unit.results) else None
    return making is not None and making.unit is result.unit and made_by(making, code) == "stack"
