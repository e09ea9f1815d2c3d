"""Credentials in text of any format."""

from collections.abc import Iterator

from aigi_analyzers.configuration.document import Note
from aigi_analyzers.results import Secret
from aigi_analyzers.semantic.credentials import Strength, located, secrets_in_data


def secrets_in(text: str) -> Iterator[Note]:
    for found, secret in located(secrets_in_data(text), text):
        yield note_of(secret, found.message, found.strength)


def note_of(secret: Secret, message: str, strength: Strength) -> Note:
    note = Note("hardcoded-secret", secret.lines[0], message, secrets=(secret,))
    return note if strength == "strong" else note._replace(severity="medium", confidence="medium")
