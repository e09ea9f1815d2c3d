"""What the steps of a GitHub job run, and who can choose that."""

import re
from collections.abc import Iterator

from aigi_analyzers.configuration.containers import is_unix, is_windows, unpinned
from aigi_analyzers.configuration.document import Document, finding_at, quoted
from aigi_analyzers.configuration.expressions import (
    EXPRESSION,
    is_untrusted,
    untrusted_in,
    values_in,
)
from aigi_analyzers.configuration.scripts import SOME_WORD, Script, check_script
from aigi_analyzers.configuration.yaml_tree import NOTHING, Item, Visits
from aigi_analyzers.results import Finding
from aigi_analyzers.scales import Confidence, Severity
from aigi_analyzers.source import SCAFFOLD

# A stranger can start these, and they run with the repository's secrets.
_FROM_FORKS = ("pull_request_target", "workflow_run")
_OPEN_TO_ALL = (*_FROM_FORKS, "issues", "issue_comment", "discussion", "discussion_comment")
_HEAD = re.compile(
    r"pull_request\.(?:head\.(?:sha|ref|repo)|merge_commit_sha)|github\.head_ref|refs/pull/"
    r"|workflow_run\.head_(?:sha|branch)"
)
_FETCHES_HEAD = re.compile(
    r"\bgh pr checkout\b|\bgit (?:checkout|switch|merge|pull) .{0,80}?(?:head[._](?:sha|ref)|pull/)"
)
# A build tool obeys the files of the folder that it is run in.
_RUNS_THE_FOLDER = re.compile(
    r"(?<![\w./-])(?:\.{1,2}/\w|\.?[\w-]+/[\w/-]+\.sh\b|(?:p?np[mx]|yarn|bunx?|deno|node|c?make|just"
    r"|task|python3?|pip3?|pipenv|pytest|[tn]ox|uvx?|poetry|hatch|pdm|pre-commit|mkdocs|cargo|go|mvn"
    r"|gradle|sbt|dotnet|msbuild|bundle|rake|ruby|composer|php|mix|swift|flutter|bazel|nix|docker"
    r"|terraform|vercel|netlify|bash|sh|pwsh|source)(?![\w-]))"
)
_ASKS_WHO = re.compile(
    r"label|author_association|needs\.[\w-]+\.outputs|(?:actor|\.login|user\.id) ==|\.fork == false"
    r"|![\w.]+\.fork\b|, *github\.[\w.]*(?:actor|login)\)"
)
_VERSION = re.compile(r"(?:[\w-]+/)?v?\d[\w.-]*")
# The ref names the tool or the channel to install, as their own instructions have it.
_CHOSEN_BY_REF = ("dtolnay/rust-toolchain", "dtolnay/install", "taiki-e/install-action")
_WORKING_BRANCHES = ("main", "master", "develop", "development", "dev", "trunk", "HEAD")
_OF_GITHUB = ("actions/", "github/")
_OWNER = re.compile(r"github\.repository(?:_owner)? *[=!]= *'([\w-]+)")
_INPUT = re.compile(r"(?:github\.event\.)?inputs\.([\w-]+)")
_OPEN: tuple[Severity, Confidence] = "critical", "high"
_CLOSED: tuple[Severity, Confidence] = "high", "medium"
_HOLE = f"${{{SCAFFOLD}}}"


def unpinned_action(uses: Item, document: Document) -> Iterator[Finding]:
    action, _, version = uses.text[:300].partition("@")
    if action.startswith("docker://"):
        yield from unpinned(uses.text.removeprefix("docker://"), uses.line)
    elif not re.match(r"[\w-]+/", action) or re.fullmatch(r"[0-9a-f]{40,64}|[<$].*", version):
        return
    elif not version:
        message = f"{quoted(action)} needs a version, after an `@`"
        yield document.refusal("invalid-configuration", uses.line, message)
    elif not (_VERSION.fullmatch(version) or action in _CHOSEN_BY_REF):
        # Any other name, such as `beta` or `stable`, may be how its maker releases it.
        is_trusted = action.startswith(_OF_GITHUB) or _is_owners(action, document.source.text)
        is_sure = version in _WORKING_BRANCHES and not is_trusted
        confidence: Confidence = "high" if is_sure else "medium"
        message = f"{quoted(uses.text)} follows a branch"
        yield finding_at("unpinned-action", uses.line, message, None, confidence)
    elif not action.startswith(_OF_GITHUB):
        message = f"{quoted(uses.text)} follows a tag, which its owner can move"
        yield finding_at("unpinned-action", uses.line, message, "low", "low")


def _is_owners(action: str, workflow: str) -> bool:
    """A condition names the owner, or the action lies where a project keeps those for itself.

    A reusable workflow is as a rule the owner's, as is all beside it.
    """
    owner, name, *_ = action.split("/")
    is_shared = re.search(rf"{re.escape(f'{owner}/{name}')}/(?:\.github|actions)/", workflow)
    return bool(is_shared) or owner in _OWNER.findall(workflow)


class Steps:
    def __init__(self, root: Item, document: Document) -> None:
        self._root, self._document, self._visits = root, document, Visits()
        self._triggers = {*root["on"].members, *(each.text for each in root["on"].listed())}

    def check(self, steps: list[Item], job: Item) -> Iterator[Finding]:
        for step in steps:
            scopes = (step["env"], job["env"], self._root["env"])
            yield from unpinned_action(step["uses"], self._document)
            is_scripted = step["uses"].text.startswith("actions/github-script@")
            script = step["with"]["script"] if is_scripted else step["run"]
            if self._visits.is_first(script):
                yield from self._injections(script, scopes)
                yield from () if is_scripted else self._commands(step, job, scopes)
        if trigger := next((each for each in _FROM_FORKS if each in self._triggers), None):
            yield from _untrusted_checkout(steps, job, trigger)

    def _commands(self, step: Item, job: Item, scopes: tuple[Item, ...]) -> Iterator[Finding]:
        defaults = (each["defaults"]["run"]["shell"] for each in (job, self._root))
        shell = step["shell"] or next(filter(None, defaults), NOTHING)
        if shell.text.startswith(("bash", "sh")) if shell else not is_windows(job["runs-on"]):
            may_be_foreign = not shell and not is_unix(job["runs-on"])
            script = _script(step["run"], scopes)._replace(may_be_foreign=may_be_foreign)
            yield from check_script(script, self._document)

    def _injections(self, script: Item, scopes: tuple[Item, ...]) -> Iterator[Finding]:
        line, counted = script.line, 0
        for found in EXPRESSION.finditer(script.text):
            line += script.keeps_lines * script.text.count("\n", counted, found.start())
            counted = found.start()
            for value in values_in(found[1]):
                if self._is_settled(value):
                    continue
                if is_untrusted(value) or untrusted_in(_behind(value, found[1], scopes).text):
                    message = f"{quoted(value)} is a stranger's text, and becomes part of a script"
                    is_open = not self._triggers.isdisjoint(_OPEN_TO_ALL)
                    # Under other triggers the writer may push anyway, or the job has no secrets.
                    rank = _OPEN if is_open else _CLOSED
                    yield finding_at("workflow-injection", line, message, *rank)
                elif self._is_free_text(value):
                    message = f"the input {quoted(value)} becomes part of a script"
                    yield finding_at("workflow-injection", line, message, "low", "medium")

    def _is_settled(self, value: str) -> bool:
        """The event never comes, or its filter admits only branches that it names in full."""
        if not value.startswith("github.event.workflow_run.") or not self._root["on"]:
            return False
        if self._triggers.isdisjoint(("workflow_run", "workflow_call")):
            return True
        branches = self._root["on"]["workflow_run"]["branches"].listed()
        are_named = all(re.fullmatch(r"[\w./-]+", each.text) for each in branches)
        return value.endswith(".head_branch") and bool(branches) and are_named

    def _is_free_text(self, value: str) -> bool:
        """Only those who may start the workflow choose it, but they may be passing it on."""
        if not (named := _INPUT.fullmatch(value)):
            return False
        on = self._root["on"]
        holders = (self._root, on["workflow_dispatch"], on["workflow_call"])
        declared = next(filter(None, (each["inputs"][named[1]] for each in holders)), NOTHING)
        return bool(declared) and declared["type"].text in ("", "string")


def _behind(value: str, expression: str, scopes: tuple[Item, ...]) -> Item:
    """What `env.NAME` was set to."""
    written = re.search(re.escape(value), expression, re.I) if value.startswith("env.") else None
    return _variable(written[0][4:], scopes) if written else NOTHING


def _variable(name: str, scopes: tuple[Item, ...]) -> Item:
    return next(filter(None, (each[name] for each in scopes)), NOTHING)


def _script(run: Item, scopes: tuple[Item, ...]) -> Script:
    def setting(name: str) -> str | None:
        given = _variable(name, scopes).text[:2_000]
        is_outside = name == "GITHUB_HEAD_REF" or untrusted_in(given)
        return None if is_outside else EXPRESSION.sub(SOME_WORD, given) or SOME_WORD

    text = EXPRESSION.sub(lambda found: _HOLE + "\\\n" * found[0].count("\n"), run.text)
    return Script(text, run.lines(text), setting)


def _untrusted_checkout(steps: list[Item], job: Item, trigger: str) -> Iterator[Finding]:
    """It is graver if something may then run what was fetched, and nobody has to approve."""
    place = next((n for n, step in enumerate(steps) if _takes_head(step, job)), None)
    condition = job["if"].text[:2_000]
    if place is None or re.search(r"\.(?:full_name ==|event == 'push')", condition):
        return
    runs = any(map(_runs_local_code, steps[place:]))
    # A workflow that follows another mostly follows one that only pushes can start.
    asks_who = _ASKS_WHO.search(f"{condition} {steps[place]['if'].text[:2_000]}")
    is_gated = trigger == "workflow_run" or job["environment"] or asks_who
    message = f"a fork's code is checked out under `{trigger}`, which holds the secrets"
    line = steps[place].line
    if runs and not is_gated:
        yield finding_at("untrusted-checkout", line, message)
    else:
        yield finding_at("untrusted-checkout", line, message, "medium", "medium")


def _runs_local_code(step: Item) -> bool:
    is_local_action = step["uses"].text.startswith("./")
    return is_local_action or _RUNS_THE_FOLDER.search(step["run"].text[:5_000]) is not None


def _takes_head(step: Item, job: Item) -> bool:
    if not step["uses"].text.startswith("actions/checkout@"):
        return _FETCHES_HEAD.search(step["run"].text[:5_000]) is not None
    asked = " ".join(step["with"][each].text[:300] for each in ("ref", "repository"))
    held = (_variable(name, (step["env"], job["env"])) for name in re.findall(r"env\.(\w+)", asked))
    return any(_HEAD.search(each) for each in (asked, *(e.text[:300] for e in held)))
