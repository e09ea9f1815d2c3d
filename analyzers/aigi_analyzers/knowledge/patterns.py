"""How the tables name library functions."""

import re
from functools import cached_property


class Patterns:
    """Resolved names, split by spaces. `*` is any text and `{a,b}` a choice.

    A name is dotted from its module, with `()` for a call's result: `requests.Session().get`.
    A variable of unknown value is in angle brackets: `<cursor>.execute`.
    """

    def __init__(self, patterns: str = "") -> None:
        self._patterns = patterns

    def __contains__(self, name: str) -> bool:
        return self._regex.fullmatch(name) is not None

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        choices = "|".join(re.escape(pattern) for pattern in self._patterns.split())
        for mark, meaning in ((r"\*", ".*"), (r"\{", "(?:"), (r"\}", ")"), (",", "|")):
            choices = choices.replace(mark, meaning)
        return re.compile(choices or "(?!)")


NOTHING = Patterns()
