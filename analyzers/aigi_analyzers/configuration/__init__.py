"""Facts of text that is not a program: data, configuration and commands. Only secrets count."""

from bisect import bisect_right
from itertools import accumulate
from zlib import crc32

from aigi_analyzers.facts.credentials import secrets_in_data
from aigi_analyzers.results import FileFacts, Finding
from aigi_analyzers.source import Limits, Source


def scan(source: Source, _limits: Limits) -> FileFacts | None:
    """None where there is nothing to report, so that clean data stays unscored."""
    text = source.text
    secrets = list(secrets_in_data(text))
    if not secrets:
        return None
    starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))
    findings: dict[int, Finding] = {}
    for offset, message, strength in secrets:
        line, shape = bisect_right(starts, offset), crc32(message.encode("utf-8", "replace"))
        if strength == "strong":
            finding = Finding("hardcoded-secret", line, message, "high", site=line, shape=shape)
        else:
            finding = Finding(
                "hardcoded-secret", line, message, "medium", "medium", site=line, shape=shape
            )
        findings.setdefault(line, finding)
    return FileFacts(
        findings=tuple(findings.values()),
        is_empty=False,
        measured=("security",),
        why_unmeasured="it is only searched for secrets",
    )
