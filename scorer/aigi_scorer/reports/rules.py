"""A rule's documentation, from the rule itself."""

from textwrap import fill, indent

from aigi_analyzers.results import DIMENSIONS
from aigi_analyzers.rules import RULES
from aigi_analyzers.rules.rule import Rule
from aigi_scorer.errors import ScorerError
from aigi_scorer.inputs.identify import language_of_path
from aigi_scorer.settings import nearest


def rule_named(name: str) -> Rule:
    key = name.strip().lower().replace("_", "-")
    if key not in RULES:
        raise ScorerError(f"unknown rule {name}: {nearest(key, sorted(RULES))}")
    return RULES[key]


def rules_in_order() -> list[Rule]:
    return sorted(RULES.values(), key=lambda rule: (DIMENSIONS.index(rule.dimension), rule.name))


def rule_list() -> str:
    width = max(map(len, RULES))
    return "".join(
        f"{rule.name:{width}}  {rule.dimension:11}  {rule.severity:8}  {rule.summary}\n"
        for rule in rules_in_order()
    )


def rule_text(rule: Rule) -> str:
    parts = [f"{rule.name} ({rule.dimension}, {rule.severity})", rule.summary, fill(rule.why, 80)]
    parts.append(fill(f"Fix: {rule.fix}", 80))
    for example in rule.examples:
        code = indent(example.code.rstrip(), "    ")
        parts.append(f"{'Bad' if example.is_bad else 'Good'} ({example.file_name}):\n{code}")
    return "\n\n".join(parts) + "\n"


def rule_reference() -> str:
    """The page docs/rules.md."""
    parts = ["# Rules", "Written by `aigi-scorer explain --format markdown`."]
    for dimension in DIMENSIONS:
        parts.append(f"## {dimension.capitalize()}")
        parts += [rule_markdown(rule) for rule in rules_in_order() if rule.dimension == dimension]
    return "\n\n".join(parts) + "\n"


def rule_markdown(rule: Rule) -> str:
    parts = [f"### {rule.name}", f"{rule.summary} Severity: {rule.severity}.", rule.why]
    parts.append(f"**Fix:** {rule.fix}")
    for example in rule.examples:
        fenced = f"```{language_of_path(example.file_name)}\n{example.code}```"
        parts.append(f"{'Bad' if example.is_bad else 'Good'} (`{example.file_name}`):\n\n{fenced}")
    return "\n\n".join(parts)
