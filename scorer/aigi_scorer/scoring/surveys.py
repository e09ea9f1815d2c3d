"""When a whole application is surveyed, some rules need more evidence to keep their rank.

Its lines have mostly run, so a doubtful fault in them is more often our mistake than its own. A
change, an answer and a small program are spared none of these: their lines may never have run.
"""

import posixpath
from collections.abc import Callable, Iterable, Iterator

from aigi_analyzers.knowledge import layouts, loaders
from aigi_analyzers.regexes import regex
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.program import Program

# Of the faults that do not block, owners fixed these in blind audits, and seldom any other.
_WORTH_FIXING = frozenset(
    """blocking-in-async debug-mode elided-code guessable-token hardcoded-secret ignored-error
    insecure-cookie open-redirect runs-as-root unpinned-action unpinned-image unverified-tls
    weak-password-hash""".split()
)
_SELDOM_WORTH_BLOCKING = """broken-override endless-loop endless-recursion made-up-data
    off-by-one stub unsupported-python""".split()
_TYPE_IGNORE = regex(r"#\s*(?:type|ty|pyright):\s*ignore")


def as_surveyed(charges: Iterable[Charge], program: Program) -> Iterator[Charge]:
    for charge in charges:
        if not (charge.debt and program.is_surveyed):
            yield charge
        elif not _keeps_its_charge(charge, program):
            yield charge.only_shown()
        elif charge.finding.rule == "elided-code" and charge.blocks:
            yield charge.lowered("medium")
        else:
            yield charge


def _keeps_its_charge(charge: Charge, program: Program) -> bool:
    rule = charge.rule
    if _is_waved_through(charge, program):
        return False
    is_tangle = rule.dimension == "complexity" and charge.finding.severity != "low"
    is_earned = (
        charge.blocks or is_tangle or rule.name in _WORTH_FIXING or rule.dimension == "coverage"
    )
    return is_earned and (rule.name not in _KEPT_IF or _KEPT_IF[rule.name](charge, program))


def _is_waved_through(charge: Charge, program: Program) -> bool:
    """The owner's own type checker has said as much, and was told that it is wrong."""
    finding, text = charge.finding, program.entries[charge.source].snippet.text
    line = text.split("\n")[finding.line - 1] if finding.engine == "ty" else ""
    return _TYPE_IGNORE.search(line) is not None


def _is_evident(charge: Charge, _: Program) -> bool:
    return charge.finding.is_evident


def _stops_loading(charge: Charge, _: Program) -> bool:
    """As an undefined name in a signature does."""
    return charge.finding.will_fail and charge.finding.engine == "ruff"


def _is_in_product(charge: Charge, program: Program) -> bool:
    return not layouts.DEVELOPMENT_SERVER.search(program.path_of(charge.source))


def _is_loaded(charge: Charge, program: Program) -> bool:
    """Templates, data and static scripts are often kept with nothing that parses them."""
    index, entry = charge.source, program.entries[charge.source]
    path = program.path_of(index)
    name = posixpath.basename(path)
    if index in program.imported or loaders.TEMPLATES.search(path):
        return index in program.imported
    if entry.snippet.language in ("json", "yaml"):
        imports = (e.module for member in program.members for e in member.facts.dependencies)
        is_read = entry.is_recipe or loaders.READ_BY_A_TOOL.search(path)
        is_sample = program.file_roles[index] == "test support"
        return not is_sample and bool(is_read or name in map(posixpath.basename, imports))
    users = (
        e for kind in (loaders.PAGES, loaders.MAY_NAME_OUTPUT) for e in program.tree.texts(kind)
    )
    return not loaders.STATIC_SCRIPTS.search(path) or any(name in each for each in users)


_KEPT_IF: dict[str, Callable[[Charge, Program], bool]] = {
    **dict.fromkeys(_SELDOM_WORTH_BLOCKING, lambda *_: False),
    "blocking-in-async": _is_in_product,
    "commonjs-in-es-module": _is_evident,
    "contradicted-annotation": _stops_loading,
    "syntax-error": _is_loaded,
    "undeclared-dependency": _is_evident,
    "unresolved-import": _is_evident,
    "unverified-syntax": _is_loaded,
}
