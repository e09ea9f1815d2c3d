"""Commands that the shell reads otherwise than their author does."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from aigi_analyzers import model as m
from aigi_analyzers.facts.code import Code
from aigi_analyzers.facts.commands import Command, Speller, commands_in, unchecked_moves
from aigi_analyzers.facts.splitting import shown, split_by_accident
from aigi_analyzers.rules.rule import Fault, rule

_EDGES = "edge_case_handling"
_LOGIC = "logic_consistency"
_FILTERS = ("cat", "sort", "uniq", "sed", "awk", "grep", "cut", "tr", "jq", "head", "tail")


@rule("correctness", _EDGES, "low", fix="Put it in double quotes. For a list, use an array.")
def unquoted_expansion(code: Code) -> Iterator[Fault]:
    """A value that may hold spaces or wildcards is used without quotes.

    The shell cuts it into several arguments, or into none if it is empty. That is graver where
    files are changed. Numbers, fixed words, lists that are built to be split, and text that is
    only printed are not charged.

    Bad (a.sh):
        cp $1 /var/backups
    Good (a.sh):
        options="-p -v"
        cp $options "$1" /var/backups
    """
    table, seen = code.knowledge.commands, set()
    for value, command in code.fact(split_by_accident):
        statement = value.parent if command is None else command.call
        if statement in seen or (command and command.match(table.deletes_trees)):
            continue
        seen.add(statement)
        if command and command.program in table.changes_files:
            message = f"{shown(value)} is not quoted, so `{command.program}` may get other paths"
            yield Fault(value, message, "medium")
        else:
            message = f"{shown(value)} is split at spaces, and its wildcards are expanded"
            is_printed = command and command.program in table.printers
            yield Fault(value, message, confidence="low" if is_printed else "high")


@rule("correctness", _EDGES, "low", fix="Write `cd ... || exit`, or begin with `set -e`.")
def unchecked_cd(code: Code) -> Iterator[Fault]:
    """A script goes on after a `cd` that may have failed.

    The commands that follow then work on whichever folder it was in before.

    Bad (a.sh):
        cd /srv/shop
        git pull
    Good (a.sh):
        cd /srv/shop || exit
        git pull
    """
    for command in unchecked_moves(code):
        yield Fault(command.call, f"the script goes on if `{command.program}` fails")


@rule("correctness", _LOGIC, "high", fix="Correct the line as the message says.")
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


@rule(
    "correctness",
    _LOGIC,
    "medium",
    fix="Feed the loop by redirection: `while read ...; done < <(command)`.",
)
def lost_in_subshell(code: Code) -> Iterator[Fault]:
    """A variable is set in one part of a pipeline, and read after it.

    Each part runs in a process of its own, so the script still sees the old value.

    Bad (a.sh):
        total=0
        cut -f2 sales.tsv | while read -r amount; do total=$((total + amount)); done
        echo "$total"
    Good (a.sh):
        total=0
        while read -r amount; do total=$((total + amount)); done < <(cut -f2 sales.tsv)
        echo "$total"
    """
    if any(" lastpipe " in each.line for each in code.fact(commands_in).values()):
        return
    for mark in code.module.every(m.Opaque):
        if mark.kind == "pipeline" and (stage := mark.parent):
            for name in (e for e in _set_in(stage, code) if _is_read_after(e, stage, code)):
                yield Fault(name, f"`{name.name}` is set in a subshell, and read after it ends")


def _set_in(stage: m.Node, code: Code) -> list[m.Name]:
    assigned = (e.targets[0] for e in code.module.subtree(stage) if isinstance(e, m.Assign))
    return list({each.name: each for each in assigned if isinstance(each, m.Name)}.values())


def _is_read_after(name: m.Name, stage: m.Node, code: Code) -> bool:
    def first_after(nodes: list[m.Name] | list[m.Node]) -> m.Node | None:
        place = bisect_left(nodes, stage.order + stage.size, key=lambda each: each.order)
        return nodes[place] if place < len(nodes) else None

    use, rebinding = first_after(code.uses(name)), first_after(code.names.bindings(name))
    if use is None or use.unit is not name.unit:
        return False
    return rebinding is None or use.order < rebinding.order
