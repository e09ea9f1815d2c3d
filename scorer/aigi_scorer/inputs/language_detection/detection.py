"""Settle a block's language from what it is said to be and what it looks like."""

import re
from collections.abc import Callable, Sequence

from aigi_analyzers.regexes import regex
from aigi_scorer.inputs.embedded import embedded_blocks, has_heredoc
from aigi_scorer.inputs.identify import COMPILED, SCRIPTED, family, is_code, language_of_shebang
from aigi_scorer.inputs.language_detection import content
from aigi_scorer.inputs.language_detection.content import SURE
from aigi_scorer.inputs.language_detection.false_tags import (
    is_rather_python,
    is_shell_despite,
    ours_despite,
)
from aigi_scorer.inputs.language_detection.sample import Sample

# Markup that holds JavaScript. Without any markup, it is JavaScript.
_COMPONENTS = ("vue", "svelte")
# Much that is written in these parses as the other, and shows some of its patterns.
_DIALECTS = {
    **dict.fromkeys(("c", "cpp"), "objective-c glsl hlsl metal cuda opencl solidity d dart"),
    **dict.fromkeys(("java", "csharp"), "groovy gradle dart apex processing solidity vala"),
    "go": "v odin",
    "rust": "zig wgsl move cairo",
}
# In these, declarations such as `int size = 1;` have no place.
_UNTERMINATED = ("go", "rust", "ruby", "lua", "r", "kotlin", "swift", "scala")
_TERMINATED = regex(r"[;{}]\s*(?://.*)?$")
_SHELL_FUNCTION = regex(r"(?m)^[ \t]*+(?:function [\w:.-]++(?: ?\(\))?|[\w:.-]++ ?\(\))\s*+[{(]")
_ACTS = regex(r"\w ?\(|[\w\]] :?= |^(?:struct|enum|class) \w")


def detect(
    lines: Sequence[str],
    stated: str | None,
    hinted: str | None,
    is_valid: Callable[[str], bool],
) -> tuple[str | None, str | None]:
    """The block's language, and the one that its content alone suggests.

    `stated` is the word of the tag or file name, and `hinted` that of the prose around the block.
    `is_valid` says whether the block parses in a language, once mended.
    """
    sample = Sample(lines, is_valid)
    if stated in (None, "text", "shell") and _only_feeds_heredocs(lines):
        return "shell", "shell"
    if stated and _is_plainly(sample, stated):
        return stated, stated if sample.points(stated) >= SURE else None
    language = _by_looks(sample, stated, hinted)
    if language not in ("json", "markdown") or language == stated:
        language = by_grammar(sample, language, hinted) or language
    return language, sample.seen or (language if language not in (stated, hinted) else None)


def _only_feeds_heredocs(lines: Sequence[str]) -> bool:
    """`cat > a.py <<'EOF'` parses as Python, and so may all that follows it."""
    if not has_heredoc(lines):
        return False
    fed = {n for block in embedded_blocks("\n".join(lines)) for n in range(block.first, block.end)}
    own = [line for number, line in enumerate(lines) if number not in fed]
    return bool(fed) and has_heredoc(own) and not content.acts(own) and not _has_code(own)


def _has_code(lines: Sequence[str]) -> bool:
    return content.likeliest(content.weigh(lines)) in (*SCRIPTED, *COMPILED)


def _by_looks(sample: Sample, stated: str | None, hinted: str | None) -> str | None:
    if stated is None or stated == "text":
        return _untagged(sample, hinted) or stated
    if is_rather_python(stated, sample, hinted):
        return "python"
    return (
        _said_to_be_ours(sample, stated)
        if stated in SCRIPTED
        else _said_to_be_other(sample, stated)
    )


def _is_plainly(sample: Sample, stated: str) -> bool:
    """Most blocks are what they are said to be, and need not be held against every language."""
    if stated == "shell":
        return content.is_commands(sample.lines) or _has_shell_functions(sample)
    if stated == "python":
        return bool(sample.points(stated) or sample.points("javascript") < 2) and sample.is_valid(
            stated
        )
    if stated not in SCRIPTED:
        return False
    is_typed = stated == "javascript" and sample.points("typescript") >= SURE
    return sample.points(stated) >= SURE and not is_typed and sample.is_valid(stated)


def _has_shell_functions(sample: Sample) -> bool:
    """Their heads pass for calls, or for JavaScript's methods. No real call may be among them."""
    rest, heads = _SHELL_FUNCTION.subn("", "\n".join(sample.lines))
    return bool(heads) and not content.acts(rest.split("\n"), True) and sample.parses("shell")


def _said_to_be_ours(sample: Sample, stated: str) -> str:
    own, other = sample.points(*family(stated)), _other_family(stated, sample.seen)
    rival = sample.points(*family(other))
    if not own and rival > 1 and sample.is_valid(other):
        return other
    if stated == "javascript" and sample.seen == "typescript" and sample.is_valid("typescript"):
        return "typescript"
    if sample.is_valid(stated):
        return stated
    if rival > own and sample.is_valid(other):
        return other
    return _faulty_or_foreign(sample, stated)


def _other_family(stated: str, seen: str | None) -> str:
    if stated != "python":
        return "python"
    return "typescript" if seen == "typescript" else "javascript"


def _faulty_or_foreign(sample: Sample, stated: str) -> str:
    """For what is said to be ours and does not parse."""
    if has_heredoc(sample.lines):
        return "shell"
    own, seen = sample.points(*family(stated)), sample.seen
    if seen and seen not in family(stated) and sample.points(seen) > 3 * own and own < SURE:
        return seen
    # Code with a fault still looks like code. Only what shows no sign of it is set aside.
    if own or content.acts(sample.lines):
        return stated
    return content.kind_of_text(sample.lines) or (
        stated if content.has_syntax(sample.lines) else "output"
    )


def _said_to_be_other(sample: Sample, stated: str) -> str:
    if content.is_json("\n".join(sample.lines)):
        return stated
    if stated in _COMPONENTS:
        has_markup = any(line.startswith("<") for line in sample.lines)
        return stated if has_markup else _untagged(sample, None) or stated
    return ours_despite(stated, sample) or _stated_or_foreign(sample, stated)


def _stated_or_foreign(sample: Sample, stated: str) -> str:
    if stated == "shell":
        return _commands_or_output(sample)
    if is_shell_despite(stated, sample):
        return "shell"
    if stated not in COMPILED or sample.is_valid(stated):
        return stated
    data = None if sample.points(*family(stated)) >= SURE else content.kind_of_text(sample.lines)
    return data if data in ("toml", "yaml", "ini") else _faulty_or_foreign(sample, stated)


def _commands_or_output(sample: Sample) -> str:
    """The grammar accepts nearly any words, so only what shows no command is set aside."""
    is_printed = sample.points("output") >= SURE and not sample.points("shell")
    return "output" if is_printed and not has_heredoc(sample.lines) else "shell"


def _untagged(sample: Sample, hinted: str | None) -> str | None:
    kind = content.kind_of_text(sample.lines)
    if kind == "json":
        return kind
    shebang = language_of_shebang(sample.lines[0]) if sample.lines else None
    announced = [name for name in SCRIPTED if name == shebang]
    return (
        next(filter(sample.is_valid, announced + sample.candidates()), None)
        or _wrapper(sample.lines)
        or (kind != "toml" and _plain_statements(sample, hinted))
        or shebang
        or _unparsed(sample, kind)
        or kind
    )


def _wrapper(lines: Sequence[str]) -> str | None:
    """The language of a text that holds other code, and so looks like that."""
    if has_heredoc(lines):
        return "shell"
    fences = sum(line.lstrip().startswith(("```", "~~~")) for line in lines)
    return "markdown" if fences > 1 else None


def _plain_statements(sample: Sample, hinted: str | None) -> str | None:
    """Where no language shows, the prose decides if it can."""
    if sample.seen or not content.acts(sample.lines):
        return None
    if hinted and hinted not in SCRIPTED and not sample.points(*SCRIPTED):
        return _said_to_be_other(sample, hinted)
    return sample.guess(hinted)


def _unparsed(sample: Sample, kind: str | None) -> str | None:
    """What looks like ours and does not parse is called so only if nothing else explains it."""
    seen = sample.seen
    is_faulty = seen in SCRIPTED or (seen in COMPILED and not sample.is_valid(seen or ""))
    if seen and is_faulty and (other := _other_explanation(sample, seen)):
        return other
    is_aside = kind == "text" and seen != "shell" and sample.points(seen) < 2 * SURE
    return None if is_aside else seen


def _other_explanation(sample: Sample, seen: str) -> str | None:
    if sample.points("output") >= SURE:
        return "output"
    # The command that printed a page may stand above it.
    shown = (
        line for line in content.sample(sample.lines) if not line.startswith(("$ ", "\u276f "))
    )
    if sample.points("html") >= SURE and next(shown, "").startswith("<"):
        return "html"
    # The scripted languages have the most patterns, and so collect points most easily.
    own, lead = (SCRIPTED, 3.0) if seen in SCRIPTED else (family(seen), 1.5)
    rival = content.likeliest({n: points for n, points in sample.evidence.items() if n not in own})
    is_near = lead * sample.points(rival) > sample.points(seen)
    return rival if is_near and rival not in ("sql", "html", "css") else None


def by_grammar(sample: Sample, verdict: str | None, hinted: str | None) -> str | None:
    """A compiled language that the block is in, whatever `verdict` its tag and looks led to."""
    own = sample.points(*family(verdict or ""))
    for language in sorted(COMPILED, key=sample.points, reverse=True):
        if sample.points(language) >= _needed(language, verdict, own) and sample.is_valid(language):
            return language
    return _by_statements(sample, hinted) if _is_doubtful(sample, verdict, own) else None


def _needed(language: str, verdict: str | None, own: int) -> int:
    """The points that it takes to overrule a verdict that has `own`."""
    if verdict in _DIALECTS[language].split():
        return 2 * SURE + 1
    return SURE - 1 if verdict in COMPILED and not own else max(SURE, own + 1)


def _is_doubtful(sample: Sample, verdict: str | None, own: int) -> bool:
    if verdict in (*SCRIPTED, *COMPILED) and sample.is_valid(verdict or ""):
        return False
    if sample.points("output") or sample.seen == "shell":
        return False
    if verdict in ("shell", "python") or not is_code(verdict):
        return own < SURE
    return verdict in _UNTERMINATED and not own


def _by_statements(sample: Sample, hinted: str | None) -> str | None:
    """A few statements that show little. They must parse as they stand."""
    lines = content.sample(sample.lines)
    if not any(map(_ACTS.search, lines)):
        return None
    if not _are_terminated(lines):
        return "go" if sample.points("go") and sample.parses("go") else None
    shown = [name for name in COMPILED if sample.points(name) or name == hinted]
    order = sorted(shown, key=lambda name: (name != hinted, -sample.points(name)))
    # To the other grammars, `let` is only the name of a type.
    first = ["rust"] * any(line.startswith("let ") for line in lines)
    return next(filter(sample.parses, (*first, *order, "java", "cpp", "csharp")), None)


def _are_terminated(lines: list[str]) -> bool:
    ended = sum(bool(_TERMINATED.search(line)) for line in lines)
    return 2 * ended > len(lines) and any(re.search(r";\s*(?://.*)?$", line) for line in lines)
