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
    [piece] = read(text)
    return piece


def scored(text):
    return [piece for piece in read(text) if piece.language in SCRIPTED and not piece.skipped]


def is_valid(piece):
    return parses(piece.text, piece.language)


def line_of(piece, words):
    """The line of the user's file to which the piece maps these words."""
    return piece.user_line(piece.text[: piece.text.index(words)].count("\n") + 1)
