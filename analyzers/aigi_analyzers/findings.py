"""Run the rules on one source, and give every fault and diagnostic its place."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from msgspec.structs import replace

from aigi_analyzers.engines import Diagnostic
from aigi_analyzers.ir import model as m
from aigi_analyzers.lockstep import Steps
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding
from aigi_analyzers.rules import RULES, rule_for
from aigi_analyzers.rules.correctness.commonjs_in_es_module import (
    commonjs_in_es_module,
    commonjs_uses,
)
from aigi_analyzers.rules.correctness.undefined_name import undefined_name
from aigi_analyzers.rules.rule import Fault, Rule, always
from aigi_analyzers.rules.second_looks import SECOND_LOOKS
from aigi_analyzers.scales import SEVERITIES
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.substance import statement_shape

_QUOTED = regex(r"`([^`]+)`")
# bandit does not escape the password that it quotes.
_LITERAL = regex(r"""(?s)(?<=password: )'.*'|"(?:\\.|[^"\\])*+"|(?<![^\Wb])'(?:\\.|[^'\\])*+'""")
_HARMLESS = regex(r"[A-Za-z_]{1,20}|\W{0,4}")
# What a notebook's kernel, or Python's own `site`, defines.
_AMBIENT = frozenset({"display", "get_ipython", "WindowsError"})


def findings_in(code: Code, diagnostics: Iterable[Diagnostic]) -> Steps[tuple[Finding, ...]]:
    own = []
    for rule in RULES.values():
        if rule.find:
            for fault in rule.find(code):
                own.append(placed(rule, fault, "data flow" if rule.follows_data else "rules", code))
            yield
    found = [*own, *_from_engines(diagnostics, own, code)]
    judged = (SECOND_LOOKS[f.rule](f, code) if f.rule in SECOND_LOOKS else f for f in found)
    return tuple(filter(None, judged))


def if_es_module(code: Code) -> tuple[Finding, ...]:
    uses = code.fact(commonjs_uses)
    return tuple(placed(commonjs_in_es_module, each, "rules", code) for each in uses)


def placed(rule: Rule, fault: Fault, engine: str, code: Code) -> Finding:
    statement = code.flow.statement_of(fault.node)
    unit = fault.node if isinstance(fault.node, m.Function) else fault.node.unit
    return Finding(
        rule.name,
        fault.line or fault.node.line,
        fault.message,
        fault.severity or rule.severity,
        fault.confidence,
        fault.will_fail,
        unit=code.index_of(unit),
        site=statement.order,
        shape=statement_shape(statement, code),
        subject=fault.subject,
        engine=engine,
        trace=fault.trace,
        secrets=fault.secrets,
        is_evident=fault.is_evident,
        is_unproven=fault.is_unproven,
    )


def without_literals(message: str) -> str:
    """An engine quotes strings of the code, which may be secrets that no rule has flagged."""
    return _LITERAL.sub(lambda e: e[0] if _HARMLESS.fullmatch(e[0][1:-1]) else '"…"', message)


def _from_engines(
    diagnostics: Iterable[Diagnostic], own: list[Finding], code: Code
) -> Iterator[Finding]:
    first_on_line: dict[int, m.Node] = {}
    by_unit: dict[tuple[str, int], list[Finding]] = {}
    for finding in own:
        by_unit.setdefault((finding.rule, finding.unit), []).append(finding)
    for diagnostic in diagnostics:
        if (rule := rule_for(diagnostic.code)) is None:
            continue
        first_on_line = first_on_line or {n.line: n for n in reversed(code.module.nodes[1:])}
        node = first_on_line.get(diagnostic.line, code.module.root)
        finding = placed(rule, _as_fault(diagnostic, rule, node), diagnostic.engine, code)
        statement = code.flow.statement_of(node)
        if twin := _twin(finding, by_unit.get((rule.name, finding.unit), []), rule):
            # A rule that sees all that the engine does has the last word on the rank.
            ranked = twin if rule.acquits is always else finding
            yield replace(
                finding, site=twin.site, severity=ranked.severity, confidence=ranked.confidence
            )
        elif (
            not (rule.acquits and rule.acquits(statement, code)) and finding.subject not in _AMBIENT
        ):
            yield finding


def _as_fault(diagnostic: Diagnostic, rule: Rule, node: m.Node) -> Fault:
    # An engine that matches a pattern does not know how much the value matters.
    ceiling = "medium" if rule.follows_data else rule.severity
    severity = min(diagnostic.severity or ceiling, ceiling, key=SEVERITIES.index)
    quoted = _QUOTED.search(diagnostic.message) if rule is undefined_name else None
    message = without_literals(diagnostic.message).partition(". ")[0].rstrip(".")
    subject = quoted[1] if quoted else ""
    is_evident = any(fnmatchcase(diagnostic.code, each) for each in rule.evident_codes.split())
    fault = Fault(node, message, severity, diagnostic.confidence, is_evident=is_evident)
    return replace(fault, subject=subject, line=diagnostic.line)


def _twin(finding: Finding, ours: list[Finding], rule: Rule) -> Finding | None:
    """Our own finding of the same fault. An engine may point at where a value is built."""
    near = [f for f in ours if f.site == finding.site or f.line == finding.line]
    later = [f for f in ours if rule.follows_data and f.line > finding.line]
    return next(iter(near + later), None)
