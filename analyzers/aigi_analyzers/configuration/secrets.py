"""Credentials in text of any format."""

from collections.abc import Iterator

from msgspec.structs import replace

from aigi_analyzers.configuration.document import finding_at
from aigi_analyzers.results import Finding, Secret
from aigi_analyzers.semantic.credentials import Strength, located, secrets_in_data


def secrets_in(text: str) -> Iterator[Finding]:
    for found, secret in located(secrets_in_data(text), text):
        yield finding_of(secret, found.message, found.strength)


def finding_of(secret: Secret, message: str, strength: Strength) -> Finding:
    finding = replace(finding_at("hardcoded-secret", secret.lines[0], message), secrets=(secret,))
    return (
        finding
        if strength == "strong"
        else replace(finding, severity="medium", confidence="medium")
    )
