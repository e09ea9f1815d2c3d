"""Import cycles that fail: a module reads a name of another that has not got so far yet.

Loading is played through as Python and ES modules do it. Only what surely runs takes part.
"""

import posixpath
from collections.abc import Iterator

from msgspec import Struct

from aigi_analyzers.contracts.summary import Load
from aigi_analyzers.linking.imports import Imports
from aigi_analyzers.linking.symbol_table import SymbolTable
from aigi_analyzers.memoising import Memoised
from aigi_analyzers.results import Finding
from aigi_analyzers.rules.correctness.broken_import_cycle import BROKEN_IMPORT_CYCLE
from aigi_analyzers.semantic.cycles import cycles_in
from aigi_analyzers.semantic.symbols import Certainty, Reference, Site

_MOST_ENTRIES = 40
_ENTRY_NAMES = ("main", "__main__", "index", "server", "app", "wsgi", "asgi")
_HOISTED = -1


class _Step(Struct, frozen=True):
    order: int
    module: int
    name: str = ""
    """What is read of the module. Empty where it is only loaded."""
    site: Site | None = None


class _Failure(Struct, frozen=True):
    reader: int
    step: _Step


def broken_cycles(symbols: SymbolTable) -> Iterator[tuple[int, Finding]]:
    return _Loader(symbols).findings()


class _Loader:
    def __init__(self, symbols: SymbolTable) -> None:
        self._symbols, self._members, self._imports = symbols, symbols.members, symbols.imports
        self._loads, self._steps = Memoised(self._loads_of), Memoised(self._steps_of)
        self._bound, self._parents = Memoised(self._bound_in), Memoised(self._parents_of)

    def findings(self) -> Iterator[tuple[int, Finding]]:
        everything = range(len(self._members))
        edges = {e: [*self._parents(e), *(s.module for s in self._loads(e))] for e in everything}
        cycles = cycles_in({each: set(targets) - {each} for each, targets in edges.items()})
        cycle_of = {each: cycle for cycle in cycles for each in cycle}
        failures: dict[_Failure, str] = {}
        for cycle in cycles:
            failures |= dict.fromkeys(self._from_every_side(cycle), "")
        settled = {each for failure in failures for each in cycle_of[failure.reader]}
        for entry in self._entries()[:_MOST_ENTRIES] if cycles else ():
            failure = self._play(entry, None, is_run=True)
            if failure and failure.reader not in settled:
                failures.setdefault(failure, f", when {self._imports.paths[entry]} is run")
        for failure, occasion in failures.items():
            names = sorted(self._imports.paths[e] for e in cycle_of.get(failure.reader, ()))
            yield failure.reader, self._finding(failure, occasion, " ".join(names[:2]))

    def _finding(self, failure: _Failure, occasion: str, subject: str) -> Finding:
        step, reader = failure.step, self._members[failure.reader]
        line, order, shape = step.site or (1, 0, 0)
        home = self._imports.paths[step.module]
        message = f"`{step.name}` is needed before {home} has defined it{occasion}"
        # Compiled to CommonJS, the name is `undefined`, which may do no harm at once.
        fails = reader.source.language not in reader.naming.checked_dialects
        return Finding(
            BROKEN_IMPORT_CYCLE.name, line, message, "high", "high", fails, 0, order, shape, subject
        )

    def _from_every_side(self, cycle: list[int]) -> list[_Failure]:
        """Nothing, if there is a module that the cycle can be entered by."""
        found, within = [], set(cycle)
        for entry in cycle if len(cycle) <= _MOST_ENTRIES else ():
            if (failure := self._play(entry, within)) is None:
                return []
            found.append(failure)
        return found

    def _entries(self) -> list[int]:
        """The files that a program surely starts from."""
        imported = {target for each in self._imports.edges for _, target in each}
        found = []
        for index, member in enumerate(self._members):
            top = member.facts.units[0].contract.top_level if member.facts.units else None
            folder, file = posixpath.split(self._imports.paths[index])
            is_script = top and top.is_script and not self._parents(index)
            # A framework loads many an `index`, after other files.
            is_outermost = folder.rpartition("/")[2] in ("", "src") or not file.startswith("index")
            is_named = file.partition(".")[0] in _ENTRY_NAMES and is_outermost
            if is_script or (top and is_named and index not in imported):
                found.append(index)
        return sorted(found, key=self._imports.paths.__getitem__)

    def _play(
        self, entry: int, within: set[int] | None, *, is_run: bool = False
    ) -> _Failure | None:
        """The first read that comes too soon. Modules that are not `within` play no part."""
        reached: dict[int, int] = {}
        """For each module that is half loaded, the statement that it is in."""
        started: set[int] = set()
        first = [_Step(0, each) for each in self._parents(entry)]
        # Python runs a script as `__main__`, so an import of it loads it a second time.
        is_main = is_run and self._members[entry].naming.exports_every_name and not first
        steps = self._steps(entry) if is_main else [*first, _Step(0, entry)]
        stack = [(-1, iter(steps))]
        while stack:
            module, rest = stack[-1]
            if (step := next(rest, None)) is None:
                reached.pop(stack.pop()[0], None)
                continue
            reached[module] = step.order
            if step.name:
                # What has not started may be behind an import that we did not follow.
                if step.module in reached and self._is_unbound(step, reached[step.module]):
                    return _Failure(module, step)
            elif step.module not in started and (within is None or step.module in within):
                started.add(step.module)
                stack.append((step.module, iter(self._steps(step.module))))
        return None

    def _is_unbound(self, step: _Step, reached: int) -> bool:
        bound = self._bound(step.module)
        # A star import that has run may have brought the name.
        return bound.get(step.name, reached - 1) >= reached and bound.get("*", reached) >= reached

    def _bound_in(self, module: int) -> dict[str, int]:
        top = self._members[module].facts.units[0].contract.top_level
        return dict(top.bound) if top else {}

    def _module(self, source: int, written: str) -> int | None:
        found = self._imports.resolve(source, written)
        return found.sources[0] if found.sources and found.is_certain else None

    def _parents_of(self, source: int) -> list[int]:
        """The packages around a Python module, from the outermost in."""
        found: list[int] = []
        while self._takes_part(source) and self._members[source].naming.exports_every_name:
            dots = "." * (len(found) + 1)
            if (parent := self._module(source, dots)) is None or parent in found:
                break
            found.append(parent)
        return [each for each in reversed(found) if each != source]

    def _takes_part(self, source: int) -> bool:
        member = self._members[source]
        is_module = member.facts.units and member.is_file and not member.is_packaged
        return bool(is_module) and self._imports.is_complete(source)

    def _top_loads(self, source: int) -> list[Load]:
        if not self._takes_part(source):
            return []
        member = self._members[source]
        # `require` hands out a half-made object, and does not fail.
        when = "in turn" if member.naming.exports_every_name else "hoisted"
        return [
            e for e in member.facts.units[0].contract.loads if (e.when, e.use) == (when, "value")
        ]

    def _loads_of(self, source: int) -> list[_Step]:
        steps = []
        for load in self._top_loads(source):
            order = _HOISTED if load.when == "hoisted" else load.site.order
            names = [load.module] if load.when == "hoisted" else _dotted_names(load, self._imports)
            for name in names:
                if (module := self._module(source, name)) is not None:
                    # The package loads first, though its name alone may have namesakes.
                    package = self._parents(module)[-1:] if "." in name.lstrip(".") else []
                    steps += [_Step(order, each) for each in (*package, module)]
        return steps

    def _steps_of(self, source: int) -> list[_Step]:
        if not self._takes_part(source):
            return []
        member = self._members[source]
        top = member.facts.units[0].contract.top_level
        wanted = list(top.reads if top else ())
        if member.naming.exports_every_name:
            loads = self._top_loads(source)
            wanted += ((Reference(e.module, (name,)), e.site) for e in loads for name in e.members)
        reads = (self._read(source, *each) for each in wanted)
        return sorted([*self._loads(source), *filter(None, reads)], key=lambda each: each.order)

    def _read(self, source: int, target: Reference, site: Site) -> _Step | None:
        module, path = target.module or "", target.path
        if not self._members[source].naming.exports_every_name:
            found = self._symbols.definition(source, Reference(module, path[:1]))
            is_sure = found.is_found and found.certainty == Certainty.PROVEN
            home = found.only if is_sure else None
            return _Step(site.order, home.source, home.name, site) if home and home.name else None
        for name in path:
            inner = module + "." * (not module.endswith(".")) + name
            if not self._imports.has_module_named(name) or self._module(source, inner) is None:
                owner = self._module(source, module)
                is_read = owner is not None and name != "*" and self._members[owner].facts.units
                return _Step(site.order, owner or 0, name, site) if is_read else None
            module = inner
        return None


def _dotted_names(load: Load, imports: Imports) -> list[str]:
    """All that a Python import may load: each package on the way, and each name as a module."""
    name = load.module.lstrip(".")
    dots, steps = load.module.removesuffix(name), name.split(".") if name else []
    whole = [dots + ".".join(steps[:count]) for count in range(not dots, len(steps) + 1)]
    modules = filter(imports.has_module_named, load.members)
    return whole + [dots + ".".join([*steps, each]) for each in modules]
