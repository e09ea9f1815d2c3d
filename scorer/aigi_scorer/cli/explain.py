"""Say what a rule finds and why it matters, with a bad and a good example.

aigi-scorer explain
aigi-scorer explain sql-injection
"""

import argparse

from aigi_scorer.reports import rules


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="leave out to list every rule")
    parser.add_argument("--format", choices=("text", "markdown"), default="text")


def run(arguments: argparse.Namespace) -> int:
    as_text = arguments.format == "text"
    if arguments.rule is None:
        print(rules.rule_list() if as_text else rules.rule_reference(), end="")
    else:
        rule = rules.rule_named(arguments.rule)
        print(rules.rule_text(rule) if as_text else rules.rule_markdown(rule) + "\n", end="")
    return 0
