"""What a finding needs to keep its rank in a survey, by its rule's record in blind audits."""

from collections.abc import Callable

from msgspec.structs import replace

from aigi_analyzers.knowledge import layouts
from aigi_analyzers.regexes import regex
from aigi_scorer.scoring.charge import Charge
from aigi_scorer.scoring.survey.owners import is_own_action
from aigi_scorer.scoring.survey.usage import Usage

# Of the faults that do not block, owners fixed these, and seldom any other.
_WORTH_FIXING = frozenset(
    """blocking-in-async debug-mode elided-code guessable-token hardcoded-secret ignored-error
    insecure-cookie open-redirect runs-as-root unpinned-action unpinned-image unverified-tls
    weak-password-hash""".split()
)
_SELDOM_WORTH_BLOCKING = """broken-override endless-loop endless-recursion made-up-data
    off-by-one stub unsupported-python""".split()
# Blind readers would act on these only where the code shows what is at stake.
_BLOCK_IF_EVIDENT = """exposed-secret hardcoded-secret unguarded-delete unverified-tls
    unverified-token weak-password-hash""".split()
# A secret is lost, and a deletion done, wherever it stands.
_HARM_ANYWHERE = ("hardcoded-secret", "unguarded-delete")
# The debt of a flow complexity of 70. Owners would untangle 4 in 5 above it, and half below.
_GREAT_TANGLE = 10.5
_TYPE_IGNORE = regex(r"#\s*(?:type|ty|pyright):\s*ignore")


def ranked(charge: Charge, usage: Usage) -> Charge:
    rule = charge.rule
    is_kept = rule.name not in _KEPT_IF or _KEPT_IF[rule.name](charge, usage)
    if not (is_kept and _is_earned(charge, usage)) or usage.is_set_aside(charge):
        return charge.only_shown()
    if rule.dimension == "complexity" and charge.debt and charge.debt.amount < _GREAT_TANGLE:
        return replace(charge, finding=replace(charge.finding, severity="low"))
    if charge.blocks and rule.name in _BLOCK_IF_EVIDENT and not _is_at_stake(charge, usage):
        return charge.lowered("low")
    if charge.blocks and _waits_for_a_run(charge) and usage.is_in_dead_code(charge):
        return charge.lowered("low", "; it may never run")
    return charge.lowered("low") if rule.name == "elided-code" else charge


def _is_earned(charge: Charge, usage: Usage) -> bool:
    rule = charge.rule
    match rule.dimension:
        case "coverage":
            return True
        case "complexity":
            return charge.finding.severity != "low"
        case "security" if rule.name not in _HARM_ANYWHERE and not usage.is_shipped(charge.source):
            return False
    return (charge.blocks or rule.name in _WORTH_FIXING) and not _is_waved_through(charge, usage)


def _is_at_stake(charge: Charge, usage: Usage) -> bool:
    finding, path = charge.finding, usage.program.path_of(charge.source)
    if finding.is_evident or (finding.secrets and layouts.DEPLOYING.search(path)):
        return True
    has_key = any(each.kind == "private key" for each in finding.secrets)
    return has_key and usage.is_key_in_use(charge.source)


def _waits_for_a_run(charge: Charge) -> bool:
    """It stops only the code that it is in. What does not parse may hide anything."""
    return charge.rule.dimension == "correctness" and not charge.rule.hides_code


def _is_waved_through(charge: Charge, usage: Usage) -> bool:
    """The owner's own type checker has said as much, and was told that it is wrong."""
    finding, text = charge.finding, usage.program.entries[charge.source].snippet.text
    line = text.split("\n")[finding.line - 1] if finding.engine == "ty" else ""
    return _TYPE_IGNORE.search(line) is not None


def _is_evident(charge: Charge, _: Usage) -> bool:
    return charge.finding.is_evident


def _stops_loading(charge: Charge, _: Usage) -> bool:
    """As an undefined name in a signature does."""
    return charge.finding.will_fail and charge.finding.engine == "ruff"


def _serves_users(charge: Charge, usage: Usage) -> bool:
    return not layouts.DEVELOPMENT_SERVER.search(usage.program.path_of(charge.source))


def _is_strangers_action(charge: Charge, usage: Usage) -> bool:
    """A project follows its owner's other repositories on purpose."""
    return not is_own_action(charge, usage.program)


def _is_parsed(charge: Charge, usage: Usage) -> bool:
    return usage.is_parsed(charge.source)


_KEPT_IF: dict[str, Callable[[Charge, Usage], bool]] = {
    **dict.fromkeys(_SELDOM_WORTH_BLOCKING, lambda *_: False),
    "blocking-in-async": _serves_users,
    "commonjs-in-es-module": _is_evident,
    "contradicted-annotation": _stops_loading,
    "syntax-error": _is_parsed,
    "undeclared-dependency": _is_evident,
    "unpinned-action": _is_strangers_action,
    "unresolved-import": _is_evident,
    "unverified-syntax": _is_parsed,
}
