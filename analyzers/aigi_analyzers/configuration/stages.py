"""The stages of a Dockerfile: what each is built on, and who the last one runs as."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from msgspec import Struct, field
from msgspec.structs import replace

from aigi_analyzers.configuration.containers import ROOT_USER, unpinned
from aigi_analyzers.configuration.document import Document, finding_at, quoted
from aigi_analyzers.configuration.instructions import Instruction
from aigi_analyzers.results import Finding
from aigi_analyzers.scales import Confidence

_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_FROM_FLAG = re.compile(r"from=([^\s,]+)")
# No public image goes by these.
_STAGE_NAME = re.compile(
    r"(?:.*[-_])?(?:build(?:er)?|base|deps|dependencies|stage|compiler?|prod(?:uction)?|runner"
    r"|runtime|frontend|backend|dev(?:elopment)?)\d*|build[-_].*"
)
_NOT_ROOT = re.compile(r"non-?root|unprivileged|rootless|^bitnami/|chainguard|jupyter/|/lambda/")
# These start as root, and give that up by themselves.
_SERVERS = re.compile(
    r"\b(?:nginx|httpd|apache2?|fpm|postgres|mysqld?|mariadb|redis|mongod?|rabbitmq|wordpress)\b"
)
_STEPS_DOWN = re.compile(r"\b(?:gosu|su-exec|setpriv|runuser)\b")
_OFFICIAL = re.compile(r"^docker\.io/(?:library/)?|^mcr\.microsoft\.com/dotnet/|^oven/")
_START_SCRIPT = re.compile(
    r"""\.sh\b|entrypoint|/init\b|supervisord|^[\s\["]*\.?/\S*\.(?:py|pl|rb)\b"""
)
# Each binds its port as root, and does its work as another user.
_DAEMONS = re.compile(
    r"\b(?:nginx|httpd|apache2(?:ctl)?|apachectl|php-fpm[\d.]*|postfix|dovecot|unbound|named|squid"
    r"|mosquitto|vsftpd|smbd)\b(?![./])"
)
_FOR_DEVELOPERS = re.compile(
    r"(?i)\sAS\s+(?:\S*[-_])?(?:dev|develop(?:ment)?|debug|test(?:s|ing)?)$"
)
# It mounts, routes, signs users in or runs other services, or is a place to work in.
_NEEDS_ROOT = re.compile(
    r"\b(?:fuse3?|iptables|wireguard|openvpn|sshd|openssh-server|supervisord|systemd|dockerd)\b"
    r"|^WORKDIR /root/?$|^CMD .*\b(?:dev|maildev|nodemon)\b"
)
_LISTENS = re.compile(r"\b(?:PORT|gunicorn|uvicorn|serve|server\.\w+|start)\b|0\.0\.0\.0")
_MOST_NAMES = 50


class Stage(Struct):
    """All but its first instruction is handed down to a stage that is built on it."""

    start: Instruction
    image: str
    user: tuple[int, str] | None = None
    command: str = ""
    steps_down: bool = False
    listens: bool = False
    needs_root: bool = False
    is_for_sh: bool = True


class Build(Struct):
    document: Document
    is_whole: bool
    stages: list[Stage] = field(default_factory=list)
    names: dict[str, Stage] = field(default_factory=dict)
    variables: dict[str, str] = field(default_factory=dict)

    def expanded(self, text: str) -> str:
        filled = _VARIABLE.sub(lambda e: self.variables.get(e[1] or e[2]) or e[0], text[:300])
        return filled[:300]

    def begin(self, instruction: Instruction) -> Iterator[Finding]:
        words = instruction.words
        image = self.expanded(words[0].strip("\"'")) if words else ""
        stage = Stage(instruction, image, is_for_sh=not re.search("windows|nanoserver", image))
        if base := self.names.get(image.lower()):
            stage = replace(base, start=instruction)
        else:
            yield from self._outside(image, instruction.line, is_base=True)
        self.stages.append(stage)
        if len(words) > 2 and words[1].upper() == "AS":
            self.names[words[2].lower()] = stage

    def follow(self, instruction: Instruction) -> Iterator[Finding]:
        for source in map(self.expanded, _FROM_FLAG.findall(instruction.flags)):
            if not source.isdecimal():
                yield from (
                    () if source.lower() in self.names else self._outside(source, instruction.line)
                )
            elif int(source) >= len(self.stages) - 1 and self.is_whole:
                yield self._missing(source, instruction.line)
        for stage in self.stages[-1:]:
            self._note(stage, instruction)

    def _note(self, stage: Stage, instruction: Instruction) -> None:
        stage.steps_down |= _STEPS_DOWN.search(instruction.text) is not None
        stage.needs_root |= _NEEDS_ROOT.search(f"{instruction.name} {instruction.text}") is not None
        stage.listens |= instruction.name == "EXPOSE" or bool(_LISTENS.search(instruction.text))
        if instruction.name == "USER":
            stage.user = instruction.line, self.expanded(instruction.text)
        elif instruction.name in ("CMD", "ENTRYPOINT"):
            stage.command = f"{stage.command} {instruction.text}"[-300:]
        elif instruction.name == "SHELL":
            stage.is_for_sh = not re.search(r"(?i)powershell|pwsh|\bcmd\b", instruction.text)

    def _outside(self, image: str, line: int, *, is_base: bool = False) -> Iterator[Finding]:
        """A name that is no stage is taken for an image, unless it was plainly meant as a stage."""
        is_near = get_close_matches(image, list(islice(self.names, _MOST_NAMES)), 1, 0.8)
        if not re.fullmatch(r"[\w-]+", image) or not (is_near or _STAGE_NAME.fullmatch(image)):
            yield from unpinned(image, line)
        elif self.is_whole and self.stages:
            # A bake or Compose file may supply it as a named context.
            is_built_on = is_base or any(each.image == image for each in self.stages)
            is_unproven = not is_near and (is_built_on or len(self.stages) < 2)
            yield replace(self._missing(image, line), is_unproven=is_unproven)

    def _missing(self, stage: str, line: int) -> Finding:
        # It could still be an image or a context that the build is given, so it may not fail.
        message = f"no earlier stage is called {quoted(stage)}"
        return replace(self.document.refusal("missing-reference", line, message), will_fail=False)

    def as_root(self) -> Iterator[Finding]:
        """An excerpt that does not reach its `CMD` may have a `USER` still to come."""
        for stage in self.stages[-1:]:
            if (self.is_whole or stage.command) and not stage.steps_down:
                yield from _as_root(stage)


def _as_root(stage: Stage) -> Iterator[Finding]:
    line, user = stage.user or (stage.start.line, "")
    if ROOT_USER.fullmatch(user.strip("\"'")):
        yield finding_at("runs-as-root", line, "the last `USER` is root", None, "medium")
    elif not user and _starts_as_root(stage):
        message = "the final stage has no `USER`, so it runs as root"
        # An image of somebody's own may have set one, and a script may step down. With no command
        # it is a base, or a place to build in.
        is_known = "/" not in _OFFICIAL.sub("", stage.image) and "$" not in stage.image
        # The build is given an image by this name.
        is_known = is_known and not _STAGE_NAME.fullmatch(stage.image)
        is_sure = is_known and stage.command and not _START_SCRIPT.search(stage.command)
        # Root matters where a stranger can reach the program.
        is_meant = _DAEMONS.search(stage.command) or _FOR_DEVELOPERS.search(stage.start.text)
        is_exposed = stage.listens and not (stage.needs_root or is_meant)
        confidence: Confidence = "high" if is_exposed else "medium"
        yield finding_at("runs-as-root", line, message, None, confidence if is_sure else "low")


def _starts_as_root(stage: Stage) -> bool:
    if _NOT_ROOT.search(stage.image) or not stage.is_for_sh:
        return False
    if not stage.command:
        return stage.image != "scratch" and not _SERVERS.search(stage.image)
    return not (_SERVERS.search(stage.image) and _SERVERS.search(stage.command))
