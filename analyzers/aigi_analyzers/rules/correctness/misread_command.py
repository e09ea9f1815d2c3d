"""A line parses, and means something else to the shell than it seems to."""

import re
from collections.abc import Iterator

from aigi_analyzers.ir import model as m
from aigi_analyzers.rules.rule import Fault, rule
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.commands import Command, Speller, commands_in

_FILTERS = ("cat", "sort", "uniq", "sed", "awk", "grep", "cut", "tr", "jq", "head", "tail")


@rule("correctness", "logic_consistency", "high", fix="Correct the line as the message says.")
def misread_command(code: Code) -> Iterator[Fault]:
    """A line parses, and means something else to the shell than it seems to.

    Spaces decide what is an assignment and what is a test, `>` is a redirection even between
    single brackets, and a file is emptied before the command that writes it starts.

    Bad (a.sh):
        count = 0
    Bad (a.sh):
        sort names.txt > names.txt
    Good (a.sh):
        count=0
        sort -o names.txt names.txt
    """
    # A script may carry another language's text, after its `exit` or where the grammar gave up.
    if any(each.kind == "ERROR" for each in code.module.every(m.Opaque)):
        return
    for command in code.fact(commands_in).values():
        reason = _as_assignment(command) or _as_test(command) or _clobbered(command, code)
        if reason and command.call not in code.flow.dead:
            yield Fault(command.call, reason)


def _as_assignment(command: Command) -> str | None:
    match command.call:
        case m.Call(m.Name(name), [m.Literal("=" | "+="), _]) if name.isidentifier():
            if name not in ("test", "echo", "printf", "expr", "tr", "grep", "set"):
                return f"with spaces around `=`, `{name[:60]}` is run as a command"
        case m.Call(m.Template([m.Name(name), m.Literal(str(rest)), *_])) if rest[:1] == "=":
            return f"with its `$`, `{name[:60]}` is read and not set"
    return None


def _as_test(command: Command) -> str | None:
    if command.program != "test":
        return "`[` needs a space after it" if re.match(r'\[\[?[-!$"]', command.program) else None
    match command.call.arguments:
        case [_, m.Literal("<" | ">" as operator), _]:
            return f"between single brackets `{operator}` redirects: use `-lt`, `-gt` or `[[ ]]`"
        case [m.Template(parts)] if any(_is_equality(each) for each in parts[1:]):
            return "with no spaces around its `=`, this test is always true"
    return None


def _is_equality(part: m.Node) -> bool:
    return isinstance(part, m.Literal) and str(part.value).startswith(("=", "!="))


def _clobbered(command: Command, code: Code) -> str | None:
    spell = code.fact(Speller)
    for target in map(spell, command.given("stdout")):
        stage: Command | None = command
        while stage and stage.program in _FILTERS and not target.startswith(("/dev/", "${_}")):
            # The first operand of `grep` or `sed` is no file.
            files = stage.operands()[stage.program in ("sed", "awk", "grep", "jq", "tr") :]
            if "${_}" not in target and any(word == target for _, word in files):
                return f"`{target[:60]}` is emptied before it is read"
            stage = code.fact(commands_in).get(next(iter(stage.given("stdin")), code.module.root))
    return None
