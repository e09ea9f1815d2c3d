"""The state of the walk: the variables, and what has been noted of the unit at hand."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, Literal

from msgspec import Struct, field
from msgspec.structs import replace

from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge.tables.security import Act, SinkKind
from aigi_analyzers.linking.references import References
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.forward import ForwardWalk
from aigi_analyzers.semantic.substance import statement_shape
from aigi_analyzers.semantic.symbols import Callee
from aigi_analyzers.taint.labels import FIXED, HANDLED, UNKNOWN, either, handled, selected
from aigi_analyzers.taint.roles import methods_of
from aigi_analyzers.taint.summary import (
    Invocation,
    Labels,
    Origin,
    SinkUse,
    TaintLabel,
    TaintSummary,
    TraceStep,
    Value,
)

_LARGE = 16
_MOST_VISITS = 4
_LARGEST_REPEAT = 40
Changes = dict[str, Value | None]
"""None for a path of which no more is known than of the variable that it starts at."""
Checked = dict[str, Labels]
"""The parameters that were checked at every exit so far, as they stood at those."""
_MOST_PATHS = 200
_INERT = frozenset({m.Name, m.Literal})


class Scopes:
    """Keys are names, and paths such as `req.query.id` that were checked or set."""

    def __init__(self) -> None:
        self._held: Changes = {}
        self._layers: list[Changes] = [{}]
        """For each, what the keys that it has changed held before."""
        self.paths: dict[str, set[str]] = {}
        """By the name that they start at."""
        self.outer: Changes = {}
        """What names from outside the function gave when they were read."""
        self.get = self._held.get

    def assign(self, key: str, value: Value) -> None:
        """A new value, of which no earlier check holds."""
        if self.paths:
            start = f"{key}."
            for path in self.paths.get(key.partition(".")[0], ()):
                if path.startswith(start):
                    self._set(path, None)
        self.refine(key, value)

    def refine(self, key: str, value: Value) -> None:
        if "." in key:
            paths = self.paths.setdefault(key.partition(".")[0], set())
            if len(paths) >= _MOST_PATHS and key not in paths:
                return
            paths.add(key)
        self._set(key, value)

    def _set(self, key: str, value: Value | None) -> None:
        if key not in self._layers[-1]:
            self._layers[-1][key] = self._held.get(key)
        self._held[key] = value

    def open(self) -> None:
        self._layers.append({})

    def close(self) -> None:
        self._held |= self._layers.pop()

    def undo(self) -> Changes:
        """Close a layer, and say what was changed in it."""
        changes = self.since(-1)
        self.close()
        return changes

    @property
    def depth(self) -> int:
        return len(self._layers)

    def since(self, depth: int) -> Changes:
        """All that was changed in the layers opened after `depth`."""
        changes: Changes = {}
        for layer in self._layers[depth:]:
            for key in layer:
                changes[key] = self._held[key]
        return changes

    def join(self, outcomes: Iterable[Changes | None]) -> bool:
        """Go on after any one of some branches. None is one that never gets here."""
        live = [each for each in outcomes if each is not None]
        if len(live) == 1:
            for key, value in live[0].items():
                self._set(key, value)
        elif any(live):
            for key in dict.fromkeys(chain.from_iterable(live)):
                earlier = self._held.get(key) or self.outer.get(key)
                known = [value for each in live if (value := each.get(key, earlier))]
                # A path that only some branches checked is as it was before any check.
                is_lost = not known or ("." in key and len(known) < len(live))
                self._set(key, None if is_lost else either(known))
        return bool(live)


class UnitState(Struct):
    """Entries are kept by node, so a second pass through a loop replaces those of the first."""

    unit: m.Function
    key: int
    numbers: dict[m.Node, int] = field(default_factory=dict)
    calls: dict[int, Invocation] = field(default_factory=dict)
    uses: dict[tuple[m.Node, SinkKind], SinkUse] = field(default_factory=dict)
    returns: list[Value] = field(default_factory=list)
    results: list[Value] = field(default_factory=list)
    """What the branches of a statement that stands for a value have given."""
    stores: dict[str, list[Value]] = field(default_factory=dict)
    watched: dict[str, TaintLabel] = field(default_factory=dict)
    """The plain parameters, as they came in."""
    when_true: Checked = field(default_factory=dict)
    when_done: Checked = field(default_factory=dict)
    exits: int = 0
    deferred: list[m.Function] = field(default_factory=list)
    tested: dict[Origin, frozenset[tuple[str, ...]]] = field(default_factory=dict)
    """What the conditions so far have looked into, each with the keys that were read from it."""
    is_reserved: bool = False
    """It has asked for an administrator, or for a key."""
    asks_others: bool = False
    applies_schema: bool = False
    """It parses by a schema that it is handed."""


class Operands(Struct):
    """The values of a call's object, arguments and keywords, and of what its callbacks return."""

    owner: Value
    given: list[Value]
    named: list[Value]
    returned: list[Value]


class Walk(ForwardWalk[Changes]):
    """Expressions, statements and functions hold each other, so they meet here."""

    # Or a `return` put before a fault would hide it.
    visits_dead_code = True

    def __init__(self, code: Code, evaluators: "Evaluators") -> None:
        super().__init__(code)
        self.security, self._evaluators = code.knowledge.security, evaluators
        self._forced = code.module.forced
        self.language = code.source.language
        self.references = code.fact(References)
        self.methods = methods_of(self.language)
        self.scopes = Scopes()
        self.summaries: dict[m.Function, TaintSummary] = {}
        self._visited: dict[m.Node, tuple[int, Value]] = {}
        self.responses: set[str] = set()
        """What the open route handlers call their response."""
        # Code from a string joins its host's units, so keys must differ between texts too.
        self._base = code.digest << 32
        self.current = UnitState(code.module.root, self._base)

    @property
    def state(self) -> Scopes:
        return self.scopes

    @abstractmethod
    def run_unit(self, unit: m.Function, handed: Sequence[Value] | None) -> Value:
        """`handed` is what a callback is given. Its result is what it returns."""

    def value(self, node: m.Node) -> Value:
        """Guards and `+=` look at an expression again, which must not multiply as they nest."""
        if node.size < _LARGE:
            return self._evaluators[type(node)](self, node)
        visits, value = self._visited.get(node, (0, FIXED))
        if visits < _MOST_VISITS:
            value = self._evaluators[type(node)](self, node)
            self._visited[node] = visits + 1, value
        return value

    def run(self, node: m.Node) -> None:
        """For its effects alone, of which reading a variable or a field has none."""
        while type(node) is m.Member and node not in self._forced:
            node = node.owner
        if type(node) not in _INERT or node in self._forced:
            self.value(node)

    def labels_again(self, node: m.Node) -> Labels:
        """Calls within calls would each be walked twice, at every level."""
        is_small = node.unit is self.current.unit and node.size < _LARGEST_REPEAT
        return self.value(node).labels if is_small else UNKNOWN.labels

    def key_of(self, unit: m.Function) -> int:
        return self._base + unit.order

    def step(self, node: m.Node, text: str) -> TraceStep:
        return self.current.key, node.line, text

    def select(self, value: Value, key: str) -> Value:
        return Value(selected(value.labels, key, self.security.inputs)) if value.labels else FIXED

    def leaving(self, labels: Labels) -> Labels:
        """As they go on to a sink, a callee or the caller, marked if this unit looked into them."""
        if not (self.current.tested or self.current.is_reserved):
            return labels
        return tuple([self._marked(each) for each in labels])

    def _marked(self, label: TaintLabel) -> TaintLabel:
        # A test of a whole bears on its parts. A test of one field says nothing of the others.
        own, paths = label.path, self.current.tested.get(label.origin, ())
        if not (paths or self.current.is_reserved):
            return label
        marks = {handled(e[len(own)]) for e in paths if len(e) > len(own) and e[: len(own)] == own}
        is_reserved = self.current.is_reserved and label.root not in ("unknown", "variable")
        if is_reserved or any(own[: len(each)] == each for each in paths):
            marks = {HANDLED}
        return replace(label, cleared=label.cleared | marks) if marks else label

    def use(
        self,
        sink_kind: SinkKind,
        node: m.Node,
        labels: Labels,
        sink: str,
        form: Literal["sure", "vague", "draft"] = "sure",
        *,
        keys: str = "",
        callee: Callee | None = None,
        act: Act | None = None,
    ) -> None:
        if labels or (form == "sure" and sink_kind not in ("log", "response", "token", "panic")):
            statement = self.code.flow.statement_of(node)
            shape = statement_shape(statement, self.code)
            labels, site = self.leaving(labels), statement.order
            self.current.uses[node, sink_kind] = SinkUse(
                sink_kind, labels, sink, node.line, site, shape, form, keys, callee, act
            )

    def store(self, name: str, value: Value) -> None:
        self.current.stores.setdefault(name, []).append(value)


Evaluators = Mapping[type[m.Node], Callable[[Walk, Any], Value]]
"""How to find the value of each kind of node."""


def path_of(node: m.Node) -> str | None:
    """`a.b.c` for `a.b["c"]` and `a.b.get("c")`: the key that a checked value is kept under."""
    if type(node) is m.Name:
        return node.name
    key: m.Node
    if type(node) is m.Member:
        return f"{start}.{node.name}" if (start := path_of(node.owner)) else None
    if type(node) is m.Index:
        owner, key = node.owner, node.key
    elif type(node) is m.Call and type(node.callee) is m.Member and node.callee.name == "get":
        owner, key = node.callee.owner, node.arguments[0] if node.arguments else node
    else:
        return None
    return f"{start}.{key.value}" if type(key) is m.Literal and (start := path_of(owner)) else None
