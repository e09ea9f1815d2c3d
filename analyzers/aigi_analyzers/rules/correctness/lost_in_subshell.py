"""A variable is set in one part of a pipeline, and read after it."""

from bisect import bisect_left
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.commands import commands_in


@rule(
    "correctness",
    "logic_consistency",
    "medium",
    fix="Feed the loop by redirection: `while read ...; done < <(command)`.",
)
def lost_in_subshell(code: Code) -> Iterator[Fault]:
    """A variable is set in one part of a pipeline, and read after it.

    Each part runs in a process of its own, so the script still sees the old value.

    Bad (a.sh):
        total=0
        cut -f2 sales.tsv | while read -r amount; do total=$((total + amount)); done
        echo "$total"
    Good (a.sh):
        total=0
        while read -r amount; do total=$((total + amount)); done < <(cut -f2 sales.tsv)
        echo "$total"
    """
    if any(" lastpipe " in each.line for each in code.fact(commands_in).values()):
        return
    for mark in code.module.every(m.Opaque):
        if mark.kind == "pipeline" and (stage := mark.parent):
            for name in (e for e in _set_in(stage, code) if _is_read_after(e, stage, code)):
                yield Fault(name, f"`{name.name}` is set in a subshell, and read after it ends")


def _set_in(stage: m.Node, code: Code) -> list[m.Name]:
    assigned = (e.targets[0] for e in code.module.every_in(stage, m.Assign))
    return list({each.name: each for each in assigned if isinstance(each, m.Name)}.values())


def _is_read_after(name: m.Name, stage: m.Node, code: Code) -> bool:
    def first_after(nodes: list[m.Name] | list[m.Node]) -> m.Node | None:
        place = bisect_left(nodes, stage.order + stage.size, key=lambda each: each.order)
        return nodes[place] if place < len(nodes) else None

    use, rebinding = first_after(code.uses(name)), first_after(code.names.bindings(name))
    if use is None or use.unit is not name.unit:
        return False
    return rebinding is None or use.order < rebinding.order
