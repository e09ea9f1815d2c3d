"""Check the commands that a build or a pipeline runs, as any shell script is checked."""

import re
from collections.abc import Callable, Iterator
from shlex import quote
from typing import NamedTuple

from msgspec.structs import replace

from aigi_analyzers.configuration.document import Document, finding_at
from aigi_analyzers.ir import model as m
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.languages import parse
from aigi_analyzers.languages.parsed import ParseFault, within_stack
from aigi_analyzers.results import Finding
from aigi_analyzers.rules import RULES
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.semantic.commands import commands_in
from aigi_analyzers.semantic.credentials import is_credential_name, known_formats
from aigi_analyzers.source import Source

_RULES = """unverified-download unverified-tls hardcoded-secret world-writable privileged-container
    unguarded-delete unquoted-expansion unchecked-cd misread-command lost-in-subshell""".split()
_VARIABLE = re.compile(r"\$\{?([A-Za-z_]\w*)")
# A cmdlet, one of PowerShell's variables, its way to write a condition, or its assignment.
_FOREIGN = re.compile(
    r"\b[A-Z][a-z]++-[A-Z][a-z]|(?i:\$env:|\b(?:if|foreach) ?\([^(\n].{0,200}\)\s*\{)|\$\w++ = "
)
SOME_WORD = "value"


class Script(NamedTuple):
    text: str
    lines: list[int]
    """For each line of the text, its line in the file. The last stands for any after it."""
    setting: Callable[[str], str | None]
    """A variable's value. None where a stranger chooses it."""
    stops_on_error: bool = True
    may_be_foreign: bool = False
    """The runner is not known, and on Windows the text would go to PowerShell."""

    def in_file(self, line: int) -> int:
        return self.lines[min(line, len(self.lines)) - 1]


def check_script(script: Script, document: Document) -> Iterator[Finding]:
    settings = {name: script.setting(name) for name in _VARIABLE.findall(script.text)}
    source = Source(_preamble(script, settings) + script.text, "shell", context="")
    parsed = parse(source, document.limits)
    findings = [_unparsed(parsed.fault, document)] if parsed.fault else []
    if parsed.module:
        with within_stack(document.limits):
            code = Code(source, parsed.module, knowledge_of("shell"), {})
            findings += _faults(code)
            findings += _run_as_code(
                {f"${name}" for name, e in settings.items() if e is None}, code
            )
    if script.may_be_foreign and _FOREIGN.search(script.text):
        findings = [finding for finding in findings if RULES[finding.rule].dimension == "security"]
    for finding in findings:
        secrets = (replace(e, lines=tuple(map(script.in_file, e.lines))) for e in finding.secrets)
        yield replace(finding, line=script.in_file(finding.line), secrets=tuple(secrets))


def _preamble(script: Script, settings: dict[str, str | None]) -> str:
    """What is set before the script starts. A secret there is charged where it is written."""
    shown = {
        name: SOME_WORD if is_credential_name(name) or known_formats(value) else value
        for name, value in ((name, e[:200]) for name, e in settings.items() if e is not None)
    }
    assignments = (f"{name}={quote(' '.join(value.split()))}; " for name, value in shown.items())
    return "set -e; " * script.stops_on_error + "".join(assignments)


def _unparsed(fault: ParseFault, document: Document) -> Finding:
    if fault.certain and not document.is_excerpt:
        message = f"the shell cannot read this: {fault.message}"
        return document.refusal("invalid-configuration", fault.line, message)
    return finding_at(
        "unverified-syntax", fault.line, f"could not be parsed from here: {fault.message}"
    )


def _faults(code: Code) -> Iterator[Finding]:
    for name in _RULES:
        find = RULES[name].find
        for fault in find(code) if find else ():
            finding = finding_at(name, fault.line or fault.node.line, fault.message, fault.severity)
            yield replace(
                finding,
                confidence=fault.confidence,
                secrets=fault.secrets,
                is_evident=fault.is_evident,
            )


def _run_as_code(untrusted: set[str], code: Code) -> Iterator[Finding]:
    for command in code.fact(commands_in).values() if untrusted else ():
        texts = command.call.arguments[:1] if command.program == "eval" else command.given("script")
        for part in (each for text in texts for each in (text, *text.children)):
            if isinstance(part, m.Name) and part.name in untrusted:
                message = f"`{part.name}` is a stranger's text, and `{command.program}` runs it"
                yield finding_at("workflow-injection", command.call.line, message)
