"""A program's own functions that only take the next number, word or line from its input.

They go over characters and refill buffers, but cost what the library's would: nothing.
"""

from collections.abc import Callable, Mapping
from typing import Literal

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.operations import Action
from aigi_analyzers.semantic.code import Code

_Role = Literal["character", "token", "plain", "other"]
"""What a function reads. A `plain` one reads nothing, and has no loop."""
_BY_ACTION: dict[str, _Role] = {
    "scan": "character",
    "read": "token",
    **dict.fromkeys(("sort", "pass", "fill", "bisect", "euclid", "orderings"), "other"),
}
_DEEPEST_CALL = 12


class Readers:
    def __init__(
        self,
        code: Code,
        targets: Mapping[m.Call, m.Function],
        action: Callable[[m.Node], Action | None],
    ) -> None:
        self._code, self._targets, self._action = code, targets, action
        self._roles: dict[m.Function, _Role] = {}
        self._depth = 0

    def includes(self, unit: m.Function) -> bool:
        return bool(unit.results) and self._role(unit) in ("character", "token")

    def _role(self, unit: m.Function) -> _Role:
        if unit not in self._roles and self._depth < _DEEPEST_CALL:
            self._roles[unit] = "other"
            self._depth += 1
            self._roles[unit] = self._work_out(unit)
            self._depth -= 1
        return self._roles.get(unit, "other")

    def _work_out(self, unit: m.Function) -> _Role:
        nodes = self._code.module.own(unit)
        loops = [each for each in nodes if isinstance(each, m.Loop)]
        roles = self._roles_in(nodes)
        if "other" in roles or not all(map(self._stays_in_a_token, loops)):
            return "other"
        if roles <= {"plain"}:
            return "other" if unit in map(self._targets.get, _calls(nodes)) else "plain"
        if len(unit.parameters) > 1:
            return "other"
        return "token" if loops or "token" in roles else "character"

    def _roles_in(self, nodes: list[m.Node]) -> set[_Role]:
        roles: set[_Role] = set()
        for call in _calls(nodes):
            if action := self._action(call):
                roles.add(_BY_ACTION.get(action, "plain"))
            elif (target := self._targets.get(call)) and target is not call.unit:
                roles.add(self._role(target))
        return roles

    def _stays_in_a_token(self, loop: m.Loop) -> bool:
        """It gathers characters until a delimiter, or skips lines and keeps nothing of them."""
        if loop.iterable or self._is_counted(loop):
            return False
        nodes = self._code.module.subtree(loop)
        roles = self._roles_in(nodes)
        if "token" in roles:
            return not any(map(self._accumulates, nodes))
        return "character" in roles

    def _is_counted(self, loop: m.Loop) -> bool:
        subtree = self._code.module.subtree
        tested = (
            {each.name for each in subtree(loop.test) if type(each) is m.Name} if loop.test else ()
        )
        return any(
            isinstance(each, m.Assign)
            and each.operator in ("+", "-")
            and isinstance(counter := each.targets[0], m.Name)
            and counter.name in tested
            for each in subtree(loop)
        )

    def _accumulates(self, node: m.Node) -> bool:
        if isinstance(node, m.Assign):
            return node.operator != "=" or isinstance(node.targets[0], m.Index)
        return self._action(node) in ("add", "put", "least", "most")


def is_a_program(code: Code) -> bool:
    return any(each.name in code.knowledge.costs.operations.entries for each in code.module.units)


def _calls(nodes: list[m.Node]) -> list[m.Call]:
    return [each for each in nodes if isinstance(each, m.Call)]
