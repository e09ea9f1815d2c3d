"""Credentials in text of any format."""

from collections.abc import Iterator

from msgspec.structs import replace

from aigi_analyzers.configuration.document import finding_at
from aigi_analyzers.knowledge.layouts import (
    BUNDLED_SERVICE,
    DEPLOYED_SETTINGS,
    ENVIRONMENT_FILE,
    PRODUCTION,
    TRIAL,
)
from aigi_analyzers.regexes import regex
from aigi_analyzers.results import Finding, Secret
from aigi_analyzers.semantic.credentials import (
    RANKS,
    Credential,
    Strength,
    is_drawn,
    is_memorable,
    located,
    secrets_in_data,
)
from aigi_analyzers.semantic.public_values import is_catalogue
from aigi_analyzers.source import Source

# A file that is there to be copied and filled in, whose passwords are seldom real.
_TEMPLATE = regex(r"[._-](?:example|sample|template|tmpl|dist|defaults)(?:\.\w+)?$")
# These start their own services, and throw them away.
_STARTS_SERVICES = regex(r"compose[\w.-]*\.ya?ml$|\.github/workflows/|\.gitlab-ci\.yml$")
_LOCAL_HOST = regex(r"@(?:[\w-]+|127\.0\.0\.1)(?:[:/\s\"']|$)")
_EXAMPLE_KEY = regex(r"""[\s-]*["']?(?:x-)?examples?["']?\s*:""")
_COMMENT = regex(r"\s*(?:#|;|//|<!--)")
_MOST_LINES_UP = 60


def secrets_in(source: Source) -> Iterator[Finding]:
    lines: list[str] = []
    for found, secret in located(secrets_in_data(source.text), source.text):
        lines, at = lines or source.text.split("\n"), secret.lines[0] - 1
        if strength := _in_its_place(found, source.name or "", lines, at):
            is_evident = strength == "strong" and _is_live(found, source, lines[at])
            yield replace(finding_of(secret, found.message, strength), is_evident=is_evident)


def _is_live(found: Credential, source: Source, line: str) -> bool:
    """What Compose or a pipeline sets is as a rule for a service that it starts itself."""
    name = source.name or ""
    if found.kind == "private key":
        return '"service_account"' in source.text or ENVIRONMENT_FILE.search(name) is not None
    if found.kind == "vendor token" or ("://" in line and _is_remote(line[:2_000])):
        return True
    if ENVIRONMENT_FILE.search(name) or PRODUCTION.search(name):
        return True
    return is_drawn(found.value) and not _STARTS_SERVICES.search(name)


def finding_of(secret: Secret, message: str, strength: Strength) -> Finding:
    finding = finding_at("hardcoded-secret", secret.lines[0], message, *RANKS[strength])
    return replace(finding, secrets=(secret,))


def _in_its_place(found: Credential, name: str, lines: list[str], at: int) -> Strength | None:
    line = lines[at][:2_000]
    if found.kind != "other":
        is_specimen = is_catalogue(name) or _is_an_example(lines, at)
        return "issued" if is_specimen else found.strength
    is_made_up = found.strength in ("weak", "stock") or is_memorable(_default_in(found.value))
    if is_made_up and is_catalogue(name):
        return None
    if _is_an_example(lines, at):
        return "stock"
    if _TEMPLATE.search(name):
        return "stock" if is_made_up or _COMMENT.match(line) else "weak"
    if is_made_up and not _is_remote(line) and _STARTS_SERVICES.search(name):
        return "weak" if PRODUCTION.search(name) else "stock"
    is_doubted = found.strength == "strong" and not _is_in_force(found, name, line)
    return "issued" if is_doubted else found.strength


def _is_in_force(found: Credential, name: str, line: str) -> bool:
    """It is a live setting of the program itself, as that is deployed."""
    if _COMMENT.match(line) or is_catalogue(name) or not DEPLOYED_SETTINGS.search(name):
        return False
    if _is_remote(line):
        return True
    if _STARTS_SERVICES.search(name) and not (PRODUCTION.search(name) or is_drawn(found.value)):
        return False
    return not (BUNDLED_SERVICE.search(name) or TRIAL.search(name))


def _is_remote(line: str) -> bool:
    return "@" in line and not _LOCAL_HOST.search(line)


def _default_in(value: str) -> str:
    """Of `${NAME:-default}`, the value is read from the colon on."""
    return value[1:-1] if value.startswith("-") and value.endswith("}") else value


def _is_an_example(lines: list[str], at: int) -> bool:
    """It stands under `example`, as in an API's description. The indentation tells."""
    depth = len(lines[at]) + 1
    for line in reversed(lines[max(0, at - _MOST_LINES_UP) : at + 1]):
        head = line[:200]
        if head.strip() and (indent := len(head) - len(head.lstrip())) < depth:
            if _EXAMPLE_KEY.match(head):
                return True
            depth = indent
    return False
