"""Python, through the standard library's parser."""

from aigi_analyzers.ir.module import Module
from aigi_analyzers.languages.parsed import Parsed, ParseFault
from aigi_analyzers.languages.python.grammar import comments, parse_tree
from aigi_analyzers.languages.python.statements import lower_module
from aigi_analyzers.source import Limits, Source


def parse(source: Source, limits: Limits) -> Parsed:
    try:
        tree = parse_tree(source.text, limits)
    except SyntaxError as error:
        return Parsed(None, ParseFault(error.lineno or 1, error.msg, certain=True))
    root = lower_module(tree, source.text.rstrip("\n").count("\n") + 1)
    return Parsed(Module(root, comments(source.text)), native=tree)


def parses(source: Source, limits: Limits) -> bool:
    try:
        parse_tree(source.text, limits)
    except SyntaxError:
        return False
    return True
