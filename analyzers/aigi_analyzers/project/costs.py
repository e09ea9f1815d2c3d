"""Findings that need the costs of several sources."""

from collections.abc import Sequence

from aigi_analyzers.project import Edges, Findings, Member


def linked(findings: Findings, members: Sequence[Member], edges: Edges) -> Findings:
    return findings
