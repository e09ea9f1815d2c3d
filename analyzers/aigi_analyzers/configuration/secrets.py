"""Credentials in text of any format."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from aigi_analyzers.configuration.document import finding_at
from aigi_analyzers.results import Finding, Secret
from aigi_analyzers.semantic.credentials import Strength, located, secrets_in_data
from aigi_analyzers.source import Source

# A file that is there to be copied and filled in, whose passwords are seldom real.
_TEMPLATE = re.compile(r"\.(?:example|sample|template|dist)(?:\.\w+)?$")


def secrets_in(source: Source) -> Iterator[Finding]:
    is_template = _TEMPLATE.search(source.name or "") is not None
    for found, secret in located(secrets_in_data(source.text), source.text):
        is_filler = is_template and found.kind == "other"
        yield finding_of(secret, found.message, "weak" if is_filler else found.strength)


def finding_of(secret: Secret, message: str, strength: Strength) -> Finding:
    finding = replace(finding_at("hardcoded-secret", secret.lines[0], message), secrets=(secret,))
    return (
        finding
        if strength == "strong"
        else replace(finding, severity="medium", confidence="medium")
    )
