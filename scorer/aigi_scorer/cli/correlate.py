"""Cross-check signals about technologies: score each, and settle their conflicts.

FILE is JSON:

  {"company": "Acme", "inferred_technologies": {"frontend": [
    {"name": "React", "signals": [
      {"type": "javascript_global", "value": "window.React", "source": "https://app.acme.test"}]}]}}

Nothing is dropped: what cannot be scored comes out as Low, with the reason.

  aigi-scorer correlate signals.json
  aigi-scorer correlate signals.json --format json --gate
"""

import argparse

from aigi_scorer._decoding import argument_name, parse_json, read_argument
from aigi_scorer._printing import to_json
from aigi_scorer._tables import unwrapped
from aigi_scorer.correlation import correlate_document
from aigi_scorer.correlation.report import summarise


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="- is stdin")
    parser.add_argument("--format", choices=("text", "json"), default="text", help="default: text")
    parser.add_argument("--gate", action="store_true", help="exit 1 if a conflict needs review")


def run(arguments: argparse.Namespace) -> int:
    name = argument_name(arguments.file)
    result = correlate_document(parse_json(unwrapped(read_argument(arguments.file), name), name))
    print(to_json(result.to_dict()) if arguments.format == "json" else summarise(result), end="")
    return 1 if arguments.gate and result.unresolved else 0
