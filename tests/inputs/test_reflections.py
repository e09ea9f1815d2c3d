import pytest

from aigi_scorer.inputs.reflections import read_reflection
from inputs.reading import fenced

REFLECTION = f"""\
## Reflection [LS2]

### Summary
Nothing critical is left.

### Top Issues

#### Issue 1: Input is evaluated
**Severity**: High
**Location**: [`parse`](src/parse.py:12-14)
**Description**: A critical path, also used by `cli.py`.
**Code Snippet**:
{fenced("n = eval(text)")}
**Recommended Fix**:
1. **Convert it**
{fenced("n = int(text)")}
#### Issue 2: The template is stale
**Severity**: Low
**Location**: All sections
{fenced("#### Issue 9: Quoted" + chr(10) + "**Severity**: Critical", "markdown")}
### Style Recommendations
1. **Shorter names** in `src/parse.py`
"""


def issue(body, title="#### Issue 1: Slow start"):
    [found] = read_reflection(f"{title}\n{body}\n")
    return found


def test_the_template():
    first, second = read_reflection(REFLECTION)
    assert (first.title, first.line, first.severity) == ("Input is evaluated", 8, "high")
    assert [(place.path, place.lines) for place in first.locations] == [("src/parse.py", (12, 14))]
    assert first.quotes == ("n = eval(text)",)
    assert (second.severity, second.locations) == ("low", ())


@pytest.mark.parametrize(
    ("body", "severity"),
    [
        ("**Severity:** Critical", "critical"),
        ("- Severity: MAJOR", "high"),
        ("**Severity**: Medium (Reduced from High)", "medium"),
        ("**Severity**: High → Low", "low"),
        ("**Severity**: Low-Medium", "low"),
        ("**Severity**: None (was Critical)", None),
        ("**Severity**: 🟡", "medium"),
        ("**Severity**:\nHigh", "high"),
        ("| Severity | High |", "high"),
        ("**Location**: a.py | **Severity**: High", "high"),
        ("**Original Severity**: Critical\n**Current Severity (LS2)**: Low", "low"),
        ("**Severidad**: Crítica", "critical"),
        ("This is critical to fix.", None),
        (fenced("severity: 'CRITICAL'", "yaml"), None),
    ],
)
def test_severity_in_the_body(body, severity):
    assert issue(body).severity == severity


@pytest.mark.parametrize(
    ("title", "severity"),
    [
        ("### 1. **HIGH SEVERITY: Slow start**", "high"),
        ("#### Issue 1: Slow start (Critical)", "critical"),
        ("#### Issue 1: 🔴 Slow start", "high"),
        ("#### Issue 1: High memory use", None),
        ("## Critical Issues\n### 1. Slow start", "critical"),
        ("## Resolved Issues\n### Issue 1: Slow start (High)", None),
    ],
)
def test_severity_in_the_headings(title, severity):
    assert issue("It takes a minute.", title).severity == severity


def test_locations_may_be_a_list():
    found = issue("**Location**:\n- `a.py:3`\n- b.ts#L4-L5\n**Description**: Like `c.py`.")
    assert [(at.path, at.lines) for at in found.locations] == [("a.py", (3, 3)), ("b.ts", (4, 5))]


def test_without_a_location_the_files_mentioned_stand_in():
    assert [at.path for at in issue("The loop in `a.py` never ends.").locations] == ["a.py"]


def test_numbered_notes_are_no_issues():
    assert read_reflection("## Lessons\n### 1. Validate early\n1. **Testing**\n") == []
