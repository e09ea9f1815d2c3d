"""Credentials in text of any format."""

from collections.abc import Iterator

from msgspec.structs import replace

from aigi_analyzers.configuration.document import noted
from aigi_analyzers.results import Finding, Secret
from aigi_analyzers.semantic.credentials import Strength, located, secrets_in_data


def secrets_in(text: str) -> Iterator[Finding]:
    for found, secret in located(secrets_in_data(text), text):
        yield note_of(secret, found.message, found.strength)


def note_of(secret: Secret, message: str, strength: Strength) -> Finding:
    note = replace(noted("hardcoded-secret", secret.lines[0], message), secrets=(secret,))
    return note if strength == "strong" else replace(note, severity="medium", confidence="medium")
