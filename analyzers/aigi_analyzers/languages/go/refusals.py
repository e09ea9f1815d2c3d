"""What Go's compiler refuses, as far as one file is enough to be sure of it."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module, Refusal
from aigi_analyzers.languages.go.lowering import GoLowering
from aigi_analyzers.source import Source

# Another file of the package may have a variable called `log` or `url`, but hardly one of these.
_PACKAGES = frozenset(
    "bufio filepath fmt http ioutil json math os regexp slices sort strconv strings sync".split()
)
_IMPORTED = _PACKAGES | frozenset(
    "bytes context errors heap io list log rand reflect runtime time unicode url utf8".split()
)
_QUALIFIER = re.compile(r"\b(\w++)\s*+\.")


def refusals_of(lower: GoLowering, module: Module, source: Source) -> list[Refusal]:
    found = list(lower.refusals)
    found += (
        Refusal(raw.start_point.row + 1, f"`{variable.name}` is declared and not used")
        for raw, variable in lower.locals
        if not variable.is_used
    )
    # An excerpt's imports may be for code that it does not show.
    if module.namespace and len(module.units) > 1:
        found += (*_unused_imports(module, source.text), *_missing_imports(lower, module))
    return sorted(found, key=lambda each: each.line)


def terminates(block: list[m.Node]) -> bool:
    """False only where the compiler is sure to ask for a `return` after a block."""
    match block[-1] if block else None:
        case m.If(branches, otherwise):
            return all(map(terminates, (otherwise or [], *(each.body for each in branches))))
        case m.Switch() as switch:
            return _always_chooses(switch) and all(terminates(each.body) for each in switch.cases)
        case m.Loop(iterable=None, test=None | m.Literal()):
            return True
        case last:
            return isinstance(last, (m.Return, m.Throw, m.Jump, m.Label, m.Opaque))


def _always_chooses(switch: m.Switch) -> bool:
    waits = isinstance(switch.subject, m.Opaque) and switch.subject.kind == "select"
    return waits or any(each.is_default for each in switch.cases)


def _unused_imports(module: Module, text: str) -> Iterator[Refusal]:
    """Types are not in the model, so the text is asked. Only the library's names are certain."""
    used = set(_QUALIFIER.findall(text))
    for each in module.every(m.Import):
        is_standard = "." not in each.module and each.module.rpartition("/")[2] in _IMPORTED
        if is_standard and each.aliases and used.isdisjoint(each.aliases):
            yield Refusal(each.line, f"`{each.module}` is imported and not used")


def _missing_imports(lower: GoLowering, module: Module) -> Iterator[Refusal]:
    known = {name for each in module.every(m.Import) for name in each.aliases}
    for name, line in lower.qualifiers.items():
        if name in _PACKAGES and name not in known and not lower.variable(name):
            yield Refusal(line, f"`{name}` is used and not imported")
