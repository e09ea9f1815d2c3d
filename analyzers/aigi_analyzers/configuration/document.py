"""A text being checked, how much of its file it is, and what is found in it."""

import re
from collections.abc import Iterable
from functools import cached_property
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.knowledge.loaders import READ_BY_A_TOOL
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding
from aigi_analyzers.scales import Confidence, Severity
from aigi_analyzers.source import Limits, Source

ELISION = regex(
    r"^[ \t]*+(?:- )?(?:\.\.\.|…|[\[(<]\.\.\.[\])>]).*+$"
    r"|(?:#|//).{0,40}?(?:\.\.\.|…|\b(?i:rest of|existing|other|remaining|unchanged)\b)",
    re.MULTILINE,
)
_TEMPLATE = regex(r"^(?![ \t]*+#).*?(?:(?<!\$)\{\{|\{%|<%|%%\w+%%)", re.MULTILINE)
_TESTS = regex(r"(?i)(?:^|/)_*tests?_*/")
_SAMPLES = regex(
    r"(?:^|/)_*(?:fixtures?|test[ _-]?(?:data|files|cases)|snapshots|cookiecutter[^/]*"
    r"|tests?/(?:.*/)?(?:data|resources|assets|samples))_*/",
    re.IGNORECASE,
)


def finding_at(
    rule: str,
    line: int,
    message: str,
    severity: Severity | None = None,
    confidence: Confidence = "high",
) -> Finding:
    """With no severity, it has the rule's own. It is known again by its message."""
    # Most data has no finding, and then the rules need not be loaded.
    from aigi_analyzers.rules import RULES

    shape = crc32(message.encode("utf-8", "replace"))
    return Finding(rule, line, message, severity or RULES[rule].severity, confidence, shape=shape)


class Document(Struct, frozen=True, dict=True):
    source: Source
    limits: Limits
    kind: str | None
    provides: set[str] = set()
    """What it defines for the files that it is merged with, by the subjects of their findings."""

    @property
    def is_block(self) -> bool:
        return self.source.context is not None

    @cached_property
    def is_excerpt(self) -> bool:
        """It says that it leaves something out."""
        source = self.source
        is_marked = self.is_block and ELISION.search(source.text) is not None
        return source.form != "whole" or bool(source.elisions) or is_marked

    @cached_property
    def is_template(self) -> bool:
        """Another tool fills it in first, as Helm and Jinja do."""
        return _TEMPLATE.search(self.source.text) is not None

    @property
    def is_sample(self) -> bool:
        """Data for a test, which may be broken on purpose."""
        name = self.source.name or ""
        is_among_tests = _TESTS.search(name) and not READ_BY_A_TOOL.search(name)
        return not self.kind and bool(is_among_tests or _SAMPLES.search(name))

    def refusal(self, rule: str, line: int, message: str, subject: str = "") -> Finding:
        """A fault for which the tool refuses the file. A block with no name may only illustrate."""
        if self.source.may_be_rewritten and rule == "syntax-error":
            return finding_at("unverified-syntax", line, message, None, "low")
        if self.source.name and not self.is_excerpt:
            return replace(finding_at(rule, line, message), will_fail=True, subject=subject)
        severity: Severity = "high" if self.kind and not self.is_excerpt else "medium"
        return replace(finding_at(rule, line, message, severity), subject=subject)


def findings_of(findings: Iterable[Finding], document: Document) -> tuple[Finding, ...]:
    """One for each rule and line."""
    last_line = document.source.text.rstrip("\n").count("\n") + 1
    by_place: dict[tuple[int, str], list[Finding]] = {}
    for finding in findings:
        by_place.setdefault((min(finding.line, last_line), finding.rule), []).append(finding)
    merged = []
    for (line, _), alike in sorted(by_place.items(), key=lambda each: each[0]):
        # A weak password must not stand for the token beside it.
        finding = next((e for e in alike if e.secrets and e.severity != "medium"), alike[0])
        secrets = tuple(dict.fromkeys(secret for each in alike for secret in each.secrets))
        merged.append(replace(finding, line=line, site=line, secrets=secrets))
    return tuple(merged)


def quoted(text: str) -> str:
    """A piece of the user's text, short and on one line."""
    return f"`{' '.join(text[:80].split())}`"
