"""sh and bash.

A command is a call, and its input is the keyword `stdin`, so `a | b` is `b(stdin=a())`. A
variable's name keeps its `$`, since commands and variables do not share names.
"""

from msgspec.structs import replace
from tree_sitter import Node as Raw

from aigi_analyzers.ir.module import Module
from aigi_analyzers.languages.parsed import Parsed
from aigi_analyzers.languages.shell.programs import fault_in, is_program, top_level
from aigi_analyzers.languages.shell.script import NOT_CODE, Script, declare_variables, readings
from aigi_analyzers.languages.shell.statements import TABLE
from aigi_analyzers.languages.treesitter.front_end import FrontEnd
from aigi_analyzers.source import Limits, Source

_FRONT_END = FrontEnd(
    readings=readings, top_level=lambda _: [], fault_in=fault_in, not_code=NOT_CODE
)
parses = _FRONT_END.parses


def parse(source: Source, limits: Limits) -> Parsed:
    script = Script(TABLE, limits)

    def annotate(module: Module, _root: Raw, code: Source) -> None:
        declare_variables(module)
        # A word that only said how to read the others is not in the tree.
        module.unquoted = [each for each in script.unquoted if hasattr(each, "order")]
        module.is_program = is_program(module, code)

    front_end = replace(
        _FRONT_END, top_level=lambda root: top_level(script, root, source), annotate=annotate
    )
    parsed = front_end.parse(source, limits)
    # Commands to type are full of prose and blanks to fill in. They are not broken by that.
    return Parsed(parsed.module) if parsed.module and not parsed.module.is_program else parsed
