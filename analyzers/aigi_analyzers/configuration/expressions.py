"""Which of GitHub's `${{ }}` expressions give text that a stranger has written."""

import re
from collections.abc import Iterator

EXPRESSION = re.compile(r"\$\{\{((?:[^{}']++|'[^']*+'){0,200}+)\}\}")
_UNTRUSTED = re.compile(
    r"""github\.head_ref | github(?:\.event)? | github\.event\.(?:
        (?:issue|pull_request|discussion|comment|review|review_comment)(?:\.(?:title|body))?
      | (?:workflow_run\.)?pull_requests?(?:\.\*)?\.head\.(?:ref|label|repo\.
            (?:default_branch|description|homepage))
      | (?:(?:workflow_run\.)?head_commit|commits(?:\.\*)?)
            (?:\.(?:message|(?:author|committer)(?:\.(?:name|email))?))?
      | workflow_run\.(?:head_branch|display_title|head_repository\.description)
      | pages\.\*\.(?:page_name|title) | changes\.(?:title|body)\.from )""",
    re.VERBOSE,
)
_PATH = r"[a-z_][\w*-]*+(?:\.[\w*-]++)*+"
# These give true or false, or only choose between other values.
_ONLY_TESTED = re.compile(
    rf"\b(?:contains|startswith|endswith|hashfiles)\((?:[^()]|\([^()]*+\))*+\)"
    rf"|(?<![\w.*-]){_PATH} *+(?:[=!<>]=|[<>]|&&)|(?:[=!<>]=|[<>!]) *+{_PATH}"
)
_LONGEST = 2_000


def values_in(expression: str) -> Iterator[str]:
    """The dotted names whose text may end up in the result, in lower case."""
    text = re.sub(r"\[ *'([\w-]+)' *\]", r".\1", expression[:_LONGEST].lower())
    text = re.sub(r"\[[^][]*\]", ".*", re.sub(r"'[^']*'", "''", text))
    return (found[0] for found in re.finditer(_PATH, _ONLY_TESTED.sub(" ", text)))


def is_untrusted(value: str) -> bool:
    return _UNTRUSTED.fullmatch(value) is not None


def untrusted_in(text: str) -> str | None:
    values = (value for each in EXPRESSION.findall(text[:_LONGEST]) for value in values_in(each))
    return next(filter(is_untrusted, values), None)
