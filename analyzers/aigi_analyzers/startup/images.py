"""Where a project's files end up in an image, and what the image starts."""

import posixpath
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from aigi_analyzers.configuration.instructions import Instruction, instructions_in
from aigi_analyzers.regexes import regex

# Any other image may hold a program of its own, and a folder to run it in.
_BARE = regex(
    r"(?:.*/)?(?:python|node|bun|uv|alpine|debian|ubuntu|nodejs[\w-]*|python3[\w-]*)(?:[:@].*)?"
)
_VARIABLE = regex(r"\$\{?(\w+)\}?")
_MOST_COPIES = 200


class Command(Struct, frozen=True):
    line: int
    words: str | list[str]
    """A string is for a shell."""


class Image(Struct, frozen=True):
    is_bare: bool = True
    folder: str = "/"
    copies: tuple[tuple[str | None, str], ...] = ()
    """Each source in the build context and its destination. None where we cannot see the source."""
    steps: str = ""
    """All that it runs as it is built."""
    entry_point: Command | None = None
    command: Command | None = None

    def started(self) -> Command | None:
        entry, command = self.entry_point, self.command
        if entry and command and entry.words and not isinstance(entry.words, str):
            return Command(command.line, [*entry.words, *_as_words(command.words)])
        return entry if entry and entry.words else command

    def sources_of(self, path: str) -> Iterator[str | None]:
        """What in the build context could have been copied to a path."""
        for source, destination in self.copies:
            if not f"{path}/".startswith(destination.rstrip("/") + "/"):
                continue
            rest = path[len(destination) :].lstrip("/")
            if source is None or "$" in source:
                yield None
            elif fnmatchcase(rest.partition("/")[0], posixpath.basename(source)):
                yield posixpath.join(posixpath.dirname(source), rest)
                yield from () if "*" in source else [posixpath.join(source, rest)]
            elif not (rest and re.search(r"\*|\w\.\w+$", source)):
                yield posixpath.join(source, rest)


def _as_words(words: str | list[str]) -> list[str]:
    return ["sh", "-c", words] if isinstance(words, str) else words


def image_of(dockerfile: str, target: str = "") -> Image:
    """The stage of that name, or else the last."""
    stages: dict[str, Image] = {}
    variables: dict[str, str] = {}
    image, name = Image(is_bare=False), ""
    for each in instructions_in(dockerfile):
        words = [_expanded(word, variables) for word in each.listed or each.words]
        if each.name == "FROM" and words:
            name = words[-1].lower() if len(words) > 2 else ""
            image = stages.get(words[0].lower()) or bare_image(words[0])
        elif each.name in ("ENV", "ARG"):
            variables |= {key: value for _, key, value in each.settings() if value}
        elif words:
            image = _after(each, words, image)
        stages[name] = image
    return stages.get(target.lower(), image) if target else image


def _expanded(word: str, variables: dict[str, str]) -> str:
    return _VARIABLE.sub(lambda e: variables.get(e[1], e[0]), word.strip("\"'")[:300])[:300]


def bare_image(name: str) -> Image:
    return Image(is_bare=_BARE.fullmatch(name) is not None)


def _after(instruction: Instruction, words: list[str], image: Image) -> Image:
    listed = instruction.listed
    command = Command(instruction.line, instruction.text if listed is None else listed)
    place = posixpath.normpath(posixpath.join(image.folder, words[-1]))
    match instruction.name:
        case "WORKDIR" | "COPY" | "ADD" if "$" in place or len(image.copies) > _MOST_COPIES:
            return replace(image, is_bare=False)
        case "WORKDIR":
            return replace(image, folder=place)
        case "COPY" | "ADD":
            is_unseen = instruction.heredocs or re.search("--from|--parents", instruction.flags)
            sources = [
                None if is_unseen or re.search(r"://|\.t(?:ar|gz)\b", e) else posixpath.normpath(e)
                for e in words[:-1]
            ]
            copies = ((each and each.lstrip("/"), place) for each in sources)
            return replace(image, copies=(*image.copies, *copies))
        case "RUN":
            texts = (image.steps, instruction.text, *(text for _, text in instruction.heredocs))
            return replace(image, steps="\n".join(texts))
        case "CMD":
            return replace(image, command=command)
        case "ENTRYPOINT":
            return replace(image, entry_point=command)
    return image
