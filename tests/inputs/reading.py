"""Shorthand for the tests of this folder."""

from aigi_analyzers.languages import parses
from aigi_analyzers.source import Limits
from aigi_scorer.inputs.answers import read_answer
from aigi_scorer.inputs.identify import SCRIPTED

PYTHON = 'import os\n\ndef clear(folder):\n    os.system("rm -r " + folder)\n'
JAVASCRIPT = "const fs = require('fs');\nfunction load(name) {\n  return eval(name);\n}\n"


def read(text, **limits):
    return read_answer(text, "answer.md", Limits(**limits))


def fenced(code, tag="python"):
    return f"```{tag}\n{code.removesuffix(chr(10))}\n```\n"


def prefixed(text, prefix):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


def only(text):
    [snippet] = read(text)
    return snippet


def scored(text):
    return [
        snippet for snippet in read(text) if snippet.language in SCRIPTED and not snippet.skipped
    ]


def is_valid(snippet):
    return parses(snippet.text, snippet.language)


def line_of(snippet, words):
    """The line of the user's file to which the snippet maps these words."""
    return snippet.user_line(snippet.text[: snippet.text.index(words)].count("\n") + 1)
