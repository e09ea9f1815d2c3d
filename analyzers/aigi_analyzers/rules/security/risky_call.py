"""A library is used in a way that is known to be open to attack."""

import re

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Rule
from aigi_analyzers.semantic.code import Code


def _is_harmless(statement: m.Node, code: Code) -> bool:
    """An address or a folder that is only compared with is neither opened nor written to."""
    parts = [each for each in code.module.subtree(statement) if each.line == statement.line]
    texts = [each for each in parts if isinstance(each, m.Literal) and isinstance(each.value, str)]
    suspects = [each for each in texts if re.match(r"0\.0\.0\.0|/tmp|/var/tmp", str(each.value))]
    return bool(suspects) and all(each.is_within(m.Compare) for each in suspects)


RISKY_CALL = Rule(
    "risky-call",
    "security",
    "secure_coding_practices",
    "medium",
    fix="Use the safe form of the call that the message names.",
    codes="B103 B104 B108 B202 B306 B312 B313 B314 B315 B316 B317 B318 B319 B321 B508"
    " B509 B612 B613",
    acquits=_is_harmless,
    presumes="an attacker can reach what the call opens",
    cwe=676,
    docs="""A library is used in a way that is known to be open to attack.

    These are bandit's checks of file permissions, temporary files, archives, XML, open ports and
    clear-text protocols. An open port, a path under `/tmp` and the standard XML parsers are only
    shown.

    Bad (a.py):
        import tempfile
        path = tempfile.mktemp()
    Good (a.py):
        import tempfile
        handle, path = tempfile.mkstemp()
    """,
)
