"""Dockerfiles."""

import re
from collections.abc import Iterator
from shlex import join

from msgspec.structs import replace

from aigi_analyzers.configuration.document import ELISION, Document, finding_at, quoted
from aigi_analyzers.configuration.instructions import Instruction, instructions_in
from aigi_analyzers.configuration.scripts import SOME_WORD, Script, check_script
from aigi_analyzers.configuration.secrets import finding_of
from aigi_analyzers.configuration.stages import Build
from aigi_analyzers.results import Finding, Secret
from aigi_analyzers.semantic.credentials import is_credential_name, strength_of

_KNOWN = frozenset(
    """FROM RUN CMD LABEL MAINTAINER EXPOSE ENV ADD COPY ENTRYPOINT VOLUME USER WORKDIR ARG ONBUILD
    STOPSIGNAL HEALTHCHECK SHELL""".split()
)
_RUNS = ("RUN", "CMD", "ENTRYPOINT")
_PRIVATE_FILE = re.compile(r"(?:.*/)?(?:\.env(?:\.prod\w*|\.local)?|id_(?:rsa|ed25519|ecdsa))")
_TLS_OFF = {"NODE_TLS_REJECT_UNAUTHORIZED": ("0",), "GIT_SSL_NO_VERIFY": ("1", "true")}
_QUOTED = re.compile(r""""[^"]*+"|'[^']*+'""")
_OTHER_SYNTAX = re.compile(r"# *syntax *= *(?!(?:docker\.io/)?docker/dockerfile)\S")


def check(document: Document) -> Iterator[Finding]:
    text = document.source.text
    listed = [e for e in instructions_in(text) if not (document.is_block and ELISION.match(e.name))]
    build = Build(document, _is_whole(listed, document))
    if not (_OTHER_SYNTAX.match(text) or any(map(_is_slot, listed))):
        for line, reason in _ill_formed(listed, build):
            yield document.refusal("invalid-configuration", line, reason)
    for instruction in listed:
        yield from (build.begin if instruction.name == "FROM" else build.follow)(instruction)
        yield from _contents(instruction, build)
    yield from build.as_root()


def _ill_formed(listed: list[Instruction], build: Build) -> Iterator[tuple[int, str]]:
    yield from ((each.line, reason) for each in listed if (reason := _fault_in(each)))
    first = next((each for each in listed if each.name != "ARG"), None)
    if build.is_whole and first and first.name != "FROM":
        yield first.line, f"{quoted(first.name)} comes before any `FROM`"


def _is_whole(listed: list[Instruction], document: Document) -> bool:
    """A block with no `FROM` is lines to add, unless it has all else that a Dockerfile has."""
    names = {each.name for each in listed}
    is_rounded = {"WORKDIR", "COPY"} <= names and not names.isdisjoint(("CMD", "ENTRYPOINT"))
    is_file = not document.is_block or "FROM" in names or (is_rounded and document.source.name)
    return bool(is_file) and not (document.is_excerpt or any(map(_is_slot, listed)))


def _is_slot(instruction: Instruction) -> bool:
    """A template's. Braces further along a line are as often a command's own."""
    is_image = instruction.name == "FROM" and "{{" in instruction.text
    return is_image or instruction.name.startswith(("{{", "{%", "<%", "%%"))


def _fault_in(instruction: Instruction) -> str | None:
    name, words = instruction.name, instruction.words
    if name not in _KNOWN:
        return f"{quoted(name[:20])} is no instruction"
    if name in ("FROM", "COPY", "ADD", "EXPOSE") and "#" in words:
        return f"a comment must have a line of its own: `{name}` takes this one as arguments"
    if name in _RUNS and re.match(r"""\[ *["'].*\] *(?:#.*)?$""", instruction.text, re.DOTALL):
        is_test = instruction.text.startswith("[ ") and "," not in _QUOTED.sub("", instruction.text)
        if instruction.listed is None and not is_test:
            return (
                f"the list after `{name}` is not JSON, so a shell is asked to run it as it stands"
            )
    return None if _has_enough(instruction) else f"`{name}` has the wrong number of arguments"


def _has_enough(instruction: Instruction) -> bool:
    count = len(instruction.listed or instruction.words)
    if instruction.name == "FROM":
        return count in (1, 3) or "<" in instruction.text
    if instruction.name == "ENV":
        return count > 1 or "=" in instruction.text
    return count >= (2 if instruction.name in ("COPY", "ADD") else 1)


def _contents(instruction: Instruction, build: Build) -> Iterator[Finding]:
    if instruction.name in ("ENV", "ARG"):
        yield from _settings(instruction, build)
    elif instruction.name in ("COPY", "ADD"):
        yield from _copied(instruction)
    elif instruction.name in _RUNS and all(each.is_for_sh for each in build.stages[-1:]):
        yield from check_script(_script(instruction, build), build.document)


def _copied(instruction: Instruction) -> Iterator[Finding]:
    for path in filter(_PRIVATE_FILE.fullmatch, instruction.words[:-1]):
        yield finding_at(
            "exposed-secret", instruction.line, f"{quoted(path)} is copied into the image"
        )
    if mode := re.search(r"--chmod=0?[0-7]{2}[2367]\b", instruction.flags):
        yield finding_at(
            "world-writable", instruction.line, f"`{mode[0]}` lets every user write", None, "medium"
        )


def _settings(instruction: Instruction, build: Build) -> Iterator[Finding]:
    for line, name, value in instruction.settings():
        if value is not None:
            build.variables[name] = build.expanded(value)
        if value in _TLS_OFF.get(name, ()):
            finding = finding_at("unverified-tls", line, f"`{name}` turns certificate checks off")
            yield replace(finding, is_evident=instruction.name == "ENV")
        if is_credential_name(name):
            yield from _credential(instruction, line, name, value)


def _credential(setting: Instruction, line: int, name: str, value: str | None) -> Iterator[Finding]:
    if value is None:
        message = f"{quoted(name)} is a build argument, which the image's history may show"
        yield finding_at("exposed-secret", line, message, "low", "medium")
    elif strength := strength_of(name, value):
        yield finding_of(
            Secret(value, "other", (line,)), f"{quoted(name)} is given a fixed value", strength
        )
    elif setting.name == "ENV" and value.startswith("$"):
        message = f"{quoted(name)} is kept in the image, for all to read"
        yield finding_at("exposed-secret", line, message, None, "medium")


def _script(instruction: Instruction, build: Build) -> Script:
    text, lines = instruction.text, instruction.lines
    if (words := instruction.listed) is not None:
        text = join(words)
    elif instruction.heredocs and re.fullmatch(r"(?:(?:ba)?sh\b.*)?<<-? *\S+(?: (?:ba)?sh)?", text):
        first, text = instruction.heredocs[0]
        is_for_sh = not text.startswith("#!") or "sh" in text.partition("\n")[0]
        text, lines = text if is_for_sh else "", list(range(first, first + text.count("\n") + 1))
    elif instruction.heredocs:
        text = re.sub(r"<<-? *\S+", "", text)
    return Script(text, lines, lambda name: build.variables.get(name) or SOME_WORD, False)
