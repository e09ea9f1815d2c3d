"""Credentials in text of any format."""

from collections.abc import Iterator

from msgspec.structs import replace

from aigi_analyzers.configuration.document import finding_at
from aigi_analyzers.knowledge.layouts import (
    BUNDLED_SERVICE,
    DEPLOYED_SETTINGS,
    DEPLOYING,
    ENVIRONMENT_FILE,
    PIPELINE,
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
_COMPOSE = regex(r"compose[\w.-]*\.ya?ml$")
_STAGING = regex(r"compose[._-]staging\.ya?ml$")
_PUBLISHED = regex(r"""(?m)^ *- *["']?(?:(127\.0\.0\.1:)|[\d$])|^ *(?:published:|ports: *\[[^]])""")
_LOCAL_HOST = regex(r"@(?:[\w-]+|127\.0\.0\.1)(?:[:/\s\"']|$)")
_EXAMPLE_KEY = regex(r"""[\s-]*["']?(?:x-)?examples?["']?\s*:""")
_COMMENT = regex(r"\s*(?:#|;|//|<!--)")
_ACCOUNT = '"service_account"'
_MOST_LINES_UP = 60


def secrets_in(source: Source) -> Iterator[Finding]:
    lines: list[str] = []
    for found, secret in located(secrets_in_data(source.text), source.text):
        lines, at = lines or source.text.split("\n"), secret.lines[0] - 1
        strength, is_live = _weighed(found, source, lines, at)
        if strength:
            yield replace(finding_of(secret, found.message, strength), is_evident=is_live)


def finding_of(secret: Secret, message: str, strength: Strength) -> Finding:
    finding = finding_at("hardcoded-secret", secret.lines[0], message, *RANKS[strength])
    return replace(finding, secrets=(secret,))


def _weighed(
    found: Credential, source: Source, lines: list[str], at: int
) -> tuple[Strength | None, bool]:
    """Its strength in this place, and whether the place shows that it is in force."""
    name, line = source.name or "", lines[at][:2_000]
    is_environment = ENVIRONMENT_FILE.search(name) is not None
    if found.kind != "other":
        if is_catalogue(name) or _is_an_example(lines, at):
            return "issued", False
        is_used = found.kind == "vendor token" or is_environment or _ACCOUNT in source.text
        return found.strength, is_used and found.strength == "strong"
    is_made_up = found.strength in ("weak", "stock") or is_memorable(_default_in(found.value))
    if is_made_up and is_catalogue(name):
        return None, False
    if _is_an_example(lines, at):
        return "stock", False
    if _TEMPLATE.search(name):
        return "stock" if is_made_up or _COMMENT.match(line) else "weak", False
    is_remote, is_deployed = "@" in line and not _LOCAL_HOST.search(line), DEPLOYING.search(name)
    # These start their own services, and throw them away.
    is_passing = not is_remote and bool(_COMPOSE.search(name) or PIPELINE.search(name))
    if is_passing and _is_rehearsal(source):
        return "stock", False
    if is_made_up and is_passing:
        return "weak" if is_deployed else "stock", False
    if found.strength != "strong":
        return found.strength, False
    is_read = DEPLOYED_SETTINGS.search(name) and not (_COMMENT.match(line) or is_catalogue(name))
    is_own = is_remote or not (BUNDLED_SERVICE.search(name) or TRIAL.search(name))
    if not (is_read and is_own) or (is_passing and not (is_deployed or is_drawn(found.value))):
        return "issued", False
    is_live = is_environment or is_deployed or (is_remote and "://" in line)
    return "strong", bool(is_live) or (is_drawn(found.value) and not is_passing)


def _is_rehearsal(source: Source) -> bool:
    """A staging stack that only its own machine can reach. Production may stand behind a proxy."""
    if not _STAGING.search(source.name or ""):
        return False
    hosts = _PUBLISHED.findall(source.text)
    return bool(hosts) and all(hosts)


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
