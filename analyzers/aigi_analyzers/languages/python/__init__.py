"""Python, through the standard library's parser."""

from aigi_analyzers.ir.model import Import
from aigi_analyzers.ir.module import Module
from aigi_analyzers.languages.parsed import Parsed, ParseFault
from aigi_analyzers.languages.python.grammar import comments, parse_tree
from aigi_analyzers.languages.python.statements import lower_module
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import Limits, Source

_LAZY = regex(r"\s*lazy\s")


def parse(source: Source, limits: Limits) -> Parsed:
    try:
        tree = parse_tree(source.text, limits)
    except SyntaxError as error:
        return Parsed(None, ParseFault(error.lineno or 1, error.msg, certain=True))
    root = lower_module(tree, source.text.rstrip("\n").count("\n") + 1)
    module = Module(root, comments(source.text))
    if "lazy" in source.text:
        lines = source.text.split("\n")
        for each in module.every(Import):
            each.deferred |= any(map(_LAZY.match, lines[each.line - 1 : each.line]))
    return Parsed(module, native=tree)


def parses(source: Source, limits: Limits) -> bool:
    try:
        parse_tree(source.text, limits)
    except SyntaxError:
        return False
    return True
