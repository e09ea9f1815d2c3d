"""Which tool a text is for: by its path, or by its content, since a block often has no name."""

import re

from aigi_analyzers.source import Source

KINDS = {
    "dockerfile": "Dockerfile",
    "workflow": "GitHub workflow",
    "action": "GitHub action",
    "gitlab": "GitLab pipeline",
    "compose": "Compose file",
}
_PATHS = {
    "workflow": re.compile(r"(?:^|/)\.github/workflows/[^/]+\.ya?ml$"),
    "gitlab": re.compile(r"\.gitlab-ci\.ya?ml$"),
    "compose": re.compile(r"(?:^|/)(?:docker-)?compose(?:[.-][\w.-]+)?\.ya?ml$"),
}
# A text is of the first kind all of whose marks it has.
_MARKS = (
    ("action", (r"^runs:", r"^ +using:")),
    ("workflow", (r"""^["']?on["']?:""", r"^jobs:")),
    ("workflow", (r"^[ -]*+(?:runs-on:|uses: +['\"]?[\w.-]++/[\w./-]++@)",)),
    ("workflow", (r"^[ -]*+run:", r"\$\{\{ *+(?:github|secrets|inputs|steps|env|matrix)\.")),
    ("gitlab", (r"^  {1,3}script:", r"^(?:stages|before_script|image):|^  {1,3}stage: \w")),
    (
        "compose",
        (r"^services: *+(?:#.*)?\n(?: *+(?:#.*)?\n)*+ ++[\w.-]++:", r"^ ++(?:image|build):"),
    ),
)
_DOCKERFILE = re.compile(r"(?:\s*+(?:#|ARG ).*+\n)*+\s*+FROM \S++.*+\n")
_INSTRUCTION = re.compile(r"^(?:FROM|RUN|COPY|CMD|ENTRYPOINT|WORKDIR) ", re.MULTILINE)


def kind_of(source: Source) -> str | None:
    """One of `KINDS`, or None for plain data. Nothing is parsed."""
    text, language = source.text, source.language
    if language not in ("dockerfile", "yaml", "text") or not text.strip():
        return None
    if language == "dockerfile":
        # `Dockerfile.dev` is one, and `Dockerfile.dockerignore` is not.
        is_plain = source.context is not None or (source.name or "file").lower().endswith("file")
        return "dockerfile" if is_plain or _INSTRUCTION.search(text) else None
    if (start := _DOCKERFILE.match(text)) and _INSTRUCTION.search(text, start.end()):
        return "dockerfile"
    return kind_by_path(source) or next(
        (kind for kind, marks in _MARKS if all(re.search(e, text, re.MULTILINE) for e in marks)),
        None,
    )


def kind_by_path(source: Source) -> str | None:
    return next((kind for kind, path in _PATHS.items() if path.search(source.name or "")), None)
