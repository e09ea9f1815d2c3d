"""Tell a program from a list of commands to type, lower either one, and find its own errors."""

import re
from collections import Counter

from tree_sitter import Node as Raw

from aigi_analyzers.ir import model as m
from aigi_analyzers.ir.module import Module
from aigi_analyzers.languages.parsed import ParseFault, at
from aigi_analyzers.languages.shell.script import (
    Arguments,
    Script,
    call,
    fixed,
    link_functions,
    placed_throughout,
)
from aigi_analyzers.languages.treesitter.dispatch import text_of
from aigi_analyzers.languages.treesitter.parsing import first_fault
from aigi_analyzers.source import Source

_LOGIC = re.compile(
    r"""(?:^|[;&|({])[ \t]*+
    (?:(?:then|do|fi|done|esac)[ \t]*+(?:$|[;&|<>)]) | (?:if|elif|while|until)[ ]++(?:[(\[!$]|test)
    | for[ ]++(?:\w++[ ]++in[ ]|\(\() | case[ ]++["$] | function[ ]++[\w:-]++[ ]*+[({]
    | [\w:-]++[ ]?\(\)\s*+[{(]) | ;[ \t]*+(?:then|do)\s""",
    re.MULTILINE | re.VERBOSE,
)
_LINE = re.compile(r"(?:[^\n\\]++|\\.?)++", re.DOTALL)
_STRICT_SHEBANG = re.compile(r"#!.*\s(-[a-z]+)\s*$")
_STRICT = re.compile(r"-[uxo]*e[uxo]*|errexit")
_SCRIPT_NAME = re.compile(r"\.(?:ba|z|k)?sh$")
_INPUTS = re.compile(r"\$[1-9@]|read|mapfile|getopts|trap")
_STRUCTURES = (m.Loop, m.Switch, m.Conditional, m.Return, m.Compare)
# Documents do say `command -v x || install x`, and `[ -s nvm.sh ] && . nvm.sh`.
_MOST_CHOICES = 2
_PAIRS = (("if", "fi"), ("case", "esac"), ("do", "done"), ("{", "}"))
_INERT = re.compile(
    r"""(?<![^\s;])\#[^\n]* | \\. | '[^']*+'? | \$\{[^{}\n]*+\}?
    | "(?: [^"\\$]++ | \\.?
      | \$\( (?:[^()"']++ | "(?:[^"\\]++|\\.)*+" | '[^']*+' | \([^()]*+\)){0,50}+ \) | \$ )*+"?
    | (?<!<)<<-?[ ]?['"\\]?(?P<end>[A-Za-z_]\w*+)['"]?(?P<rest>[^\n]*+)
      (?:\n(?![ \t]*(?P=end)\b)[^\n]*+)*+""",
    re.VERBOSE | re.DOTALL,
)
_KEYWORD = re.compile(r"(?<![^\s;&|()])(?:if|fi|case|esac|do|done|then|elif|\{|\})(?![^\s;&|()<>])")
_STARTS_COMMAND = re.compile(r"(?:[\n;&|(){}!\]]|\b(?:then|do|else|fi|done|esac|if))[ \t]*\Z")
# A quote that is left open, or backticks, within which quotes start afresh.
_LOST_TRACK = re.compile("[\0`]")
_OTHER_SHELLS = re.compile(r"\b(?:fish|zsh|t?csh|expect|tclsh|bats)\b")
_HANDS_OVER = re.compile(r"\bexec\b.{0,200}\$\{?0|^(?:exec [^\d<>]|exit\b).*\n\s*+[^\s#]", re.M)


def top_level(script: Script, root: Raw, source: Source) -> list[m.Node]:
    outside = (each for each in root.children if each.type != "function_definition")
    script.arguments = Arguments("\n".join(map(text_of, outside)))
    if root.has_error and not looks_like_script(source):
        statements = _line_by_line(script, root)
    else:
        statements = script.statements(root.named_children)
    if found := _STRICT_SHEBANG.match(source.text[:200].partition("\n")[0]):
        statements.insert(0, call("set", m.Literal(found[1])))
    placed_throughout(statements)
    link_functions(script)
    placed_throughout(statements)
    return statements


def _line_by_line(script: Script, root: Raw) -> list[m.Node]:
    """One line of prose or output must not take the commands around it down too."""
    statements: list[m.Node] = []
    text, line, counted = text_of(root), root.start_point.row + 1, 0
    for found in _LINE.finditer(text):
        line, counted = line + text.count("\n", counted, found.start()), found.start()
        end_line = line + found[0].count("\n")
        unread = at(m.Opaque("ERROR", [m.Literal(found[0])]), line, end_line)
        lowered = script.within(found[0], line, end_line)
        statements += [unread] if lowered is None else lowered
    return statements


def is_program(module: Module, source: Source) -> bool:
    """Logic makes one, wherever it stands. A name or a first line can only add to that."""
    return _is_announced(source) or _has_logic(module, source) or _has_state(module)


def looks_like_script(source: Source) -> bool:
    """For text that does not parse."""
    return _is_announced(source) or _LOGIC.search(source.text) is not None


def _is_announced(source: Source) -> bool:
    is_file = source.context is None and source.name is not None
    is_named = bool(_SCRIPT_NAME.search(source.name or ""))
    return is_file or is_named or source.text.lstrip().startswith("#!")


def _has_logic(module: Module, source: Source) -> bool:
    if any(module.every(kind) for kind in _STRUCTURES):
        return True
    if any(each.kind == "function" for each in module.units):
        return True
    choices = len(module.every(m.Branch))
    choices += sum(len(e.operands) - 1 for e in module.every(m.Logical) if e.operator == "or")
    return choices > _MOST_CHOICES or bool(_LOGIC.search(source.text) and _is_coded(module))


def _is_coded(module: Module) -> bool:
    """The keywords are the script's own, or stand in what did not parse, or in what it may run."""
    if module.every(m.If) or any(each.kind == "ERROR" for each in module.every(m.Opaque)):
        return True
    runs_text = any(fixed(each.key) == "script" for each in module.every(m.Entry))
    return runs_text or any(each.name == "eval" for each in module.every(m.Name))


def _has_state(module: Module) -> bool:
    """It takes input, or computes with its variables. A fixed setting is neither."""
    if any(_INPUTS.fullmatch(e.name) and e.unit is module.root for e in module.every(m.Name)):
        return True
    return (
        _is_strict(module)
        or _passes_results_on(module)
        or any(
            isinstance(each.value, (m.Operator, m.Collection)) or each.operator == "+"
            for each in module.every(m.Assign)
        )
    )


def _is_strict(module: Module) -> bool:
    """Nobody types `set -e`: it would close the terminal."""
    calls = (e for e in module.every(m.Call) if getattr(e.callee, "name", "") == "set")
    return any(_STRICT.fullmatch(fixed(word)) for each in calls for word in each.arguments)


def _passes_results_on(module: Module) -> bool:
    """One result that is kept and used in quotes, such as a token, is still a thing to type."""
    computed = {
        getattr(each.targets[0], "name", "")
        for each in module.every(m.Assign)
        if isinstance(each.value, (m.Call, m.Logical, m.Scoped))
    }
    used = [each for each in module.every(m.Name) if each.use == "read" and each.name in computed]
    return len({each.name for each in used}) > 1 or not set(module.unquoted).isdisjoint(used)


def fault_in(root: Raw, source: Source) -> ParseFault | None:
    """Certain where the grammar objects, and the keywords do not pair up either."""
    fault = first_fault(root) or _stray_keyword(root)
    if fault and looks_like_script(source) and not _is_foreign(source):
        unpaired = _unpaired(source.text)
        return ParseFault(fault.line, unpaired, certain=True) if unpaired else fault
    return fault


def _is_foreign(source: Source) -> bool:
    """It is for another shell, or hands over to a program whose text may follow."""
    shebang = source.text[:80].partition("\n")[0] if source.text.startswith("#!") else ""
    extension = (source.name or "").rpartition(".")[2]
    return bool(_OTHER_SHELLS.search(f"{extension} {shebang}") or _HANDS_OVER.search(source.text))


def _unpaired(text: str) -> str | None:
    """A keyword needs its partner only where a command may stand. The partner counts anywhere."""
    bare = "\n" + _INERT.sub(_blanked, text)
    if _LOST_TRACK.search(bare):
        return None
    found = list(_KEYWORD.finditer(bare))
    anywhere = Counter(each[0] for each in found)
    leading = Counter(
        each[0]
        for each in found
        if each[0] == "{" or _STARTS_COMMAND.search(bare, max(0, each.start() - 99), each.start())
    )
    for one, other in (*_PAIRS, *(pair[::-1] for pair in _PAIRS)):
        if leading[one] > anywhere[other]:
            return f"`{one}` has no `{other}`"
    return "`if` has no `then`" if leading["if"] + leading["elif"] > anywhere["then"] else None


def _blanked(found: re.Match[str]) -> str:
    text = found[0]
    if text[0] in "'\"" and (len(text) == 1 or text[-1] != text[0]):
        return "\0"
    return "" if text[0] == "#" else f"_{found['rest'] or ''}"


def _stray_keyword(root: Raw) -> ParseFault | None:
    for each in root.named_children:
        if each.type == "command" and each.text in (b"fi", b"done", b"esac", b"}"):
            return ParseFault(each.start_point.row + 1, "unexpected text", certain=False)
    return None
