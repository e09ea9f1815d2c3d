"""Signs that a text was cut from something larger. Without one, an open end is an error."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from aigi_analyzers.languages import parses
from aigi_analyzers.regexes import regex
from aigi_analyzers.source import SCAFFOLD
from aigi_scorer.inputs.identify import SCRIPTED
from aigi_scorer.inputs.repair.lines import (
    IN_STRING,
    Imbalance,
    Line,
    Setting,
    depth_change,
    imbalance,
    joined,
    masked,
    wrapped,
)

_DOTS = r"(?:\.{3,6}|…{1,2}|⋮|\. \. \.)"
_WORDS = r"[^\W\d][\w'\u2019,/-]*+(?: [\w'\u2019,/.-]++)"
_SAYS_OMITTED = (
    r"(?:rest of|remaining|existing|unchanged|omitted|your [\w ]{0,30}here|same as|code here"
    r"|as before|and so on|(?:other|more|previous) (?:code|methods|imports|functions))"
)
_MARK = regex(
    rf"(?:{_DOTS}){{1,3}}(?:\s?[(\[][^()\[\]]*[)\]]|\s{_WORDS}*+|{_WORDS}++|\w+(?={_DOTS}))?"
    rf"\s?{_DOTS}?[,;]?"
    rf"|[(\[<]\s?{_DOTS}[\w ,.…'-]*[)\]>]"
    rf"|[(\[<](?=[\w ]*?{_SAYS_OMITTED})[\w ,.…'-]*[)\]>]"
    rf"|(?://|#)\s?{_DOTS}.*",
    re.IGNORECASE,
)
_GAP_COMMENT = regex(rf"{_DOTS}|{_SAYS_OMITTED}|\b(?:in|inside|within) (?:the|your)\b", re.I)
# Dots that fill a place in a list, an argument list, a body or a tag.
_ITEM = regex(rf"(?:(?<=[(\[{{,;])|(?<=[(\[{{,;] )){_DOTS}(?:\s?[,;]|(?=\s?(?:[)\]}}]|$)))")
_ATTRIBUTES = regex(rf"(?<= ){_DOTS}(?=\s?/?>)")
_VALUE = regex(rf"(?:(?<=[=:>] )|(?<==)|(?<=return )){_DOTS}(?=\s?(?:[,;)\]}}]|$))")
_CONDITION = regex(rf"(?:(?<=if \()|(?<=while \()|(?<=switch \()|(?<=catch \()){_DOTS}(?=\))")
_LOOP_HEAD = regex(rf"(?<=for \(){_DOTS}(?=\))")
_LONGEST = 400
_PART = r"(?:code|methods|functions|imports|implementation|class|file|logic|component|tests|routes)"
_LEFT_OUT = regex(
    r"\s*+\{?(?:#|//|/\*)[\s(\[]*+(?:(?:\.{3}|…)(?:\W*$|\s?\(|.*(?:\.{3}|…)\W*$"
    r"| (?:keep )?existing )"
    r"|\W*+(?:the )?(?:rest of|remaining|existing|previous|other|your existing) "
    rf"(?:\w+ ){{0,2}}{_PART}(?:\W*$| (?:here|goes|as|remains?|stays?)\b)"
    r"|.*\b(?:(?:remains?|stays?) (?:the same|unchanged)|omitted for brevity)\W*$)",
    re.IGNORECASE,
)
_LEAVES = regex(r"\s*+(?:return|yield)\b(?!\s?:)")
_DEFINES = regex(r"\b(?:def|function)\b|=>|^\s*+(?!if|for|while|switch|catch)\w.*\)[^()]*\{")
_STATEMENT = r"(?:if|for|while|switch|return)\b|[\w.:>-]+!?\(.*\);$"
_MEMBER = (
    r"(?:public|private|protected)\b(?!.*\b(?:class|interface|enum|record|struct|delegate)\b).*[(;]"
)
# Outside all brackets, these show that the function or the class around them was left out.
_NEEDS_CONTAINER = {
    "java": rf"{_STATEMENT}|{_MEMBER}|[\w<>\[\], ]+ = ",
    "csharp": _MEMBER,
    "go": rf"{_STATEMENT}|[\w, ]+ := |\w+\.\w+\(",
    "rust": r"(?:if|for|while|match|return|let)\b|println!|(?:pub )?fn \w+\(&(?:mut )?self",
    **dict.fromkeys(("c", "cpp"), r"(?:if|for|while|switch|return)\b|[a-z][\w.>-]*\(.*\);$"),
}
_LONGEST_COMMENT = 200
# More open brackets than this are not a cut that anyone made.
MOST_BRACKETS = 12
_OPENS = regex(r"^\s*(?:if|case|for|while|until) |\{$")
_CLOSES = regex(r"(?:^|;)\s*(?:fi|esac|done|\})(?!\w)")
_ENTRY = regex(rf'\s*+(?:"{IN_STRING}*+|(?!(?:else|try|finally|default)\b)\w++): \S')
# The end of a start tag stands level with its beginning.
_GOES_ON = regex(r"\s*+>")
_MOST_PARTS = 40
Completions = Callable[[list[Line], Setting], Iterator[list[Line]]]


def marks_a_gap(line: Line) -> bool:
    """Whether a line without code says that code is left out there."""
    return line.elided or bool(_GAP_COMMENT.search(line.text[:_LONGEST]))


def without_marks(lines: Sequence[Line], language: str, within_lines: bool = True) -> list[Line]:
    """Turn a mark on its own line into a comment, and take out those within a line."""
    result: list[Line] = []
    previous = ""
    for line, mask in zip(lines, masked(lines, language), strict=True):
        code = mask.strip()
        is_body = language == "python" and code == "..." and previous.endswith(":")
        if not code or code[0] == IN_STRING or len(mask) > _LONGEST or is_body:
            result.append(line)
        elif _MARK.fullmatch(code) or _MARK.fullmatch(line.text.strip()):
            words = line.text.lstrip()
            comment = f"# {words}" if language == "python" else f"/* {words.replace('*/', '')} */"
            result.append(Line(line.text.removesuffix(words) + comment, line.origin, elided=True))
        else:
            result.append(_within_line(line, mask.rstrip(), language) if within_lines else line)
        previous = code or previous
    return result


def _within_line(line: Line, mask: str, language: str) -> Line:
    changes: dict[int, tuple[int, str]] = {}
    fillers = [(_ITEM, ""), (_VALUE, SCAFFOLD)]
    if language != "python":
        fillers += [(_ATTRIBUTES, ""), (_CONDITION, SCAFFOLD), (_LOOP_HEAD, f";{SCAFFOLD};")]
    for pattern, filler in fillers:
        for mark in pattern.finditer(mask):
            if language != "python" or not _is_ellipsis(mark):
                changes[mark.start()] = (mark.end(), filler)
    text = line.text
    for start, (end, filler) in sorted(changes.items(), reverse=True):
        text = text[:start] + filler + text[end:]
    return Line(text, line.origin, elided=True) if changes else line


def _is_ellipsis(mark: re.Match[str]) -> bool:
    """In Python `...` is a value, but not after a keyword, in a dict or among parameters."""
    if mark[0].rstrip(" ,;") != "...":
        return False
    before = mark.string[: mark.start()]
    items = _innermost_list(before)
    if mark.re.pattern == _VALUE.pattern or items.startswith("["):
        return True
    return not ("=" in items or "{" in items or before.lstrip().startswith(("def ", "async def ")))


def _innermost_list(code: str) -> str:
    """From the last bracket that is still open, without the pairs of brackets after it."""
    lists = [""]
    for character in code:
        if character in "([{":
            lists.append(character)
        elif character not in ")]}":
            lists[-1] += character
        elif len(lists) > 1:
            lists.pop()
    return lists[-1]


def is_excerpt(lines: Sequence[Line], language: str) -> bool:
    """It is indented, says that code is left out, or has no function or class to stand in."""
    masks = masked(lines, language)
    code = [mask for mask in masks if mask.strip(f" \t{IN_STRING}")]
    comments = (line for line, mask in zip(lines, masks, strict=True) if not mask.strip(" \t{}"))
    return (
        (language != "shell" and bool(code) and all(mask[0] in f" \t{IN_STRING}" for mask in code))
        or any(_LEFT_OUT.match(line.text[:_LONGEST_COMMENT]) for line in comments)
        or _lacks_its_container(code, language)
    )


def _lacks_its_container(code: list[str], language: str) -> bool:
    heads = [mask[:_LONGEST_COMMENT] for mask in code]
    if language in SCRIPTED:
        return any(map(_LEAVES.match, heads)) and not any(map(_DEFINES.search, heads))
    if language not in _NEEDS_CONTAINER:
        return False
    depths = accumulate(map(depth_change, code), initial=0)
    outermost = (head.strip() for head, depth in zip(heads, depths, strict=False) if not depth)
    return any(re.match(_NEEDS_CONTAINER[language], mask) for mask in outermost)


def width(text: str) -> int:
    return len(text[: len(text) - len(text.lstrip(" \t"))].expandtabs(4))


def ends_in_gap(lines: Sequence[Line], masks: Sequence[str]) -> bool:
    for line, mask in zip(reversed(lines), reversed(masks), strict=True):
        if mask.strip():
            return line.elided
        if marks_a_gap(line):
            return True
    return False


def stops_short(lines: Sequence[Line], language: str) -> bool:
    """Whether the text ends within a bracket or a statement."""
    masks = [mask.rstrip() for mask in masked(lines, language) if mask.strip()]
    if language == "shell":
        return sum(len(_OPENS.findall(mask)) - len(_CLOSES.findall(mask)) for mask in masks) > 0
    found = imbalance(masks)
    return bool(masks) and (bool(found and found.unclosed) or masks[-1][-1] not in ";})")


def cut_brackets(lines: Sequence[Line], setting: Setting) -> Imbalance | None:
    """The brackets that a cut left unpaired. None if some are unpaired by mistake."""
    masks = masked(lines, setting.language)
    found = imbalance(masks)
    if found is None or len(found.strays) + len(found.unclosed) > MOST_BRACKETS:
        return None
    if found.shape == ("", ""):
        return found
    if setting.old:
        # An edit leaves the file balanced only if it is open just where the old text was.
        old = imbalance(masked(setting.old, setting.language))
        return found if old and _net(old) == _net(found) else None
    if not _starts_by_choice(lines, masks, found):
        return None
    if not found.unclosed or (not setting.runs_out and _ends_by_choice(lines, masks)):
        return found
    is_entry = bool(_ENTRY.match(next(mask for mask in masks if mask.strip())))
    strays = [stray.index for stray in found.strays]
    is_inner = is_entry or bool(strays)
    is_cut = is_inner and is_cut_there(lines, strays, found.opened_at, setting, is_inner)
    return found if is_cut else None


def is_cut_there(
    lines: Sequence[Line],
    strays: Sequence[int],
    opened: Sequence[int],
    setting: Setting,
    is_inner: bool,
) -> bool:
    """Whether the indents bear out that what is unpaired on these lines has its pair outside.

    `is_inner` says that the text starts as no whole program does.
    """
    masks = masked(lines, setting.language)
    code = [index for index, mask in enumerate(masks) if mask.strip() and mask[0] != IN_STRING]
    if not code or (opened and setting.runs_out):
        return False
    widths = {index: width(masks[index]) for index in code}
    for stray in strays:
        above = [widths[index] for index in code if index < stray]
        own = widths.get(stray, 0)
        if above and (own > min(above) or (own == above[0] and strays[0] != code[0])):
            return False
    for start in opened:
        later = (index for index in code if index > start and not _GOES_ON.match(masks[index]))
        if any(widths[index] <= widths.get(start, 0) for index in later):
            return False
    after_gap = any(marks_a_gap(line) for line in lines[: code[0]])
    is_excerpt = is_inner or bool(strays) or (after_gap and widths[code[0]] > 0)
    return not opened or is_excerpt or ends_in_gap(lines, masks)


def _starts_by_choice(lines: Sequence[Line], masks: Sequence[str], found: Imbalance) -> bool:
    """Whether each stray bracket closes something that began above the text."""
    start = next(index for index, mask in enumerate(masks) if mask.strip())
    after_gap = any(marks_a_gap(line) for line in lines[:start])
    for stray in found.strays:
        outdented = width(masks[stray.index]) < width(masks[start]) or stray.index == start
        if not (stray.starts_line and (outdented or after_gap)):
            return False
    return True


def _ends_by_choice(lines: Sequence[Line], masks: Sequence[str]) -> bool:
    code = [mask.rstrip() for mask in masks if mask.strip()]
    between_items = width(code[0]) > 0 and code[-1].endswith((",", "(", "[", "{"))
    only_header = len(code) == 1 and code[0].endswith("{")
    return between_items or only_header or ends_in_gap(lines, masks)


def _net(found: Imbalance) -> list[int]:
    closed, opened = found.shape
    return [opened.count(pair[0]) - closed.count(pair[1]) for pair in ("()", "[]", "{}")]


def mended_in_parts(
    lines: list[Line], language: str, complete: Completions
) -> Iterator[list[Line]]:
    """One reading at the most, in which each part is mended alone."""
    parts = _parts(lines, language)
    if 1 < len(parts) <= _MOST_PARTS:
        whole: list[Line] = []
        for part in parts:
            forms = complete(part, Setting(language))
            whole += next((form for form in forms if parses(joined(form), language)), part)
        yield whole


def mended_between_gaps(
    lines: list[Line], setting: Setting, complete: Completions
) -> Iterator[list[Line]]:
    """One reading at the most. What is left out between two parts may open or close anything."""
    masks = masked(lines, setting.language)
    gaps = [
        index
        for index, (line, mask) in enumerate(zip(lines, masks, strict=True))
        if not mask.strip(" \t{}")
        and (line.elided or _LEFT_OUT.match(line.text[:_LONGEST_COMMENT]))
    ]
    if not 0 < len(gaps) <= _MOST_PARTS or setting.runs_out:
        return
    whole: list[Line] = []
    last = max((index for index, mask in enumerate(masks) if mask.strip()), default=0)
    for start, end in pairwise([0, *(gap + 1 for gap in gaps), len(lines)]):
        part = _mended_part(lines[start:end], start > 0, end <= last, setting.language, complete)
        if part is None:
            return
        # Without this, markup would continue the statement above it as a comparison.
        whole += (
            wrapped(part, ";" if whole and setting.language in SCRIPTED else "", "") if part else []
        )
    yield whole


def _mended_part(
    part: list[Line], after_gap: bool, goes_on: bool, language: str, complete: Completions
) -> list[Line] | None:
    if not part or parses(joined(part), language):
        return part
    # It is shown the mark above it, which only the part before keeps.
    mark = [Line("// ...", part[0].origin)] * after_gap
    found = imbalance(masked(part, language))
    if found and not is_cut_there(part, (), found.opened_at, Setting(language), is_inner=True):
        return None
    tries = [part]
    if goes_on and found and found.unclosed.endswith("{"):
        # A function whose body goes on in a later part is no stub.
        call = Line(
            f"{' ' * (width(part[found.opened_at[-1]].text) + 1)}{SCAFFOLD}();", part[-1].origin
        )
        tries.insert(0, [*part[:-1], call, part[-1]])
    forms = (form for each in tries for form in complete(mark + each, Setting(language)))
    form = next((form for form in forms if parses(joined(form), language)), None)
    return form and [line for line in form if line not in mark]


def _parts(lines: list[Line], language: str) -> list[list[Line]]:
    """Split at the blank lines and comments that stand outside all brackets."""
    parts: list[list[Line]] = [[]]
    depth, after_gap = 0, False
    masks = masked(lines, language)
    # A remark may head an excerpt. Among unpaired brackets it would pass a broken block as two.
    is_balanced = imbalance(masks) == Imbalance((), "")
    for line, mask in zip(lines, masks, strict=True):
        if mask.strip() and after_gap and not mask.startswith(IN_STRING):
            parts.append([])
        parts[-1].append(line)
        depth += depth_change(mask)
        is_gap = is_balanced or not line.text.strip() or marks_a_gap(line)
        after_gap = depth == 0 and not mask.strip() and (after_gap or is_gap)
    return parts
