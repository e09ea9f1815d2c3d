"""Say what a rule finds and why it matters, with a bad and a good example.

With a dimension, or with nothing, it lists the rules. `languages` shows what is measured in each.

  aigi-scorer explain
  aigi-scorer explain sql-injection
  aigi-scorer explain languages
  aigi-scorer explain security --format markdown
"""

import argparse

from aigi_scorer.reports.rules import explained


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "rule",
        nargs="?",
        metavar="RULE",
        help="or a dimension, or `languages`; leave out to list every rule",
    )
    parser.add_argument(
        "--format", choices=("text", "markdown"), default="text", help="default: text"
    )


def run(arguments: argparse.Namespace) -> int:
    print(explained(arguments.rule, as_markdown=arguments.format == "markdown"), end="")
    return 0
