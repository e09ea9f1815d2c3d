"""Generated input for the property tests."""

from hypothesis import strategies as st

from inputs.reading import prefixed


def _soup(*groups):
    """Any sequence of the tokens, which `¦` sets apart."""
    tokens = [token for group in groups for token in group.split("¦")]
    return st.lists(st.sampled_from([*tokens, *["\n"] * (len(tokens) // 3)]), max_size=40).map(
        "".join
    )


_CODE = (
    ' ¦    ¦\t¦(¦)¦[¦]¦{¦}¦,¦:¦;¦.¦\\¦\'¦"¦"""¦`¦#¦//¦/*¦*/¦...¦…¦é¦\f¦\u2028¦\u00a0¦a¦f(x)¦a = 1'
    "¦def f():¦class A:¦if a:¦else:¦try:¦except E:¦case 1:¦@a¦return ¦function f() {¦} else {"
    "¦<a>¦</a>¦>>> ¦%time ¦!ls¦# rest of the code¦import os"
)
_MARKDOWN = (
    "```¦```¦````¦~~~¦```python\n¦```js\n¦```diff\n¦```markdown\n¦```sh\n¦> ¦- ¦1. ¦+¦-¦---¦a.py"
    "¦Some words are here.¦Before:¦After:¦# Before¦# After¦<pre>¦</pre>¦<code>¦</code>¦<answer>"
    "¦<<<<<<< SEARCH\n¦=======\n¦>>>>>>> REPLACE\n¦@@ -1 +1 @@\n¦--- a/a.py\n+++ b/a.py\n"
    "¦<script>¦</script>¦cat <<END\n¦END¦python -c "
)
_REFLECTION = (
    "#### ¦## ¦Issue 1: ¦1. ¦**¦Severity¦**Severity**: ¦**Location**: ¦Recommended Fix¦High"
    "¦Critical¦None¦crítica¦CRİTİCAL¦🔴¦→¦(¦)¦[¦]¦](¦:¦|¦ ¦`¦```¦~~~¦a.py¦:12¦:0¦-3¦#L9¦, 4¦%20¦%ff"
    "¦ line 5¦Response 1¦Prompt [LS1_2]¦Issues¦> ¦- ¦<pre>¦<<<<<<< SEARCH¦>>>>>>> REPLACE"
)
code_soup = _soup(_CODE)
markdown_soup = _soup(_CODE, _MARKDOWN, _MARKDOWN)
reflection_soup = _soup(_REFLECTION)

_body = st.lists(st.sampled_from(["a = 1", "    b()", "", "> c", "- d", "# e", "``"]), max_size=4)
_fence = st.builds(
    lambda margin, run, tag, body: prefixed("\n".join([run + tag, *body, run, ""]), margin),
    st.sampled_from(["", " "]),
    st.sampled_from(["```", "~~~", "`````"]),
    st.sampled_from(["", "python", "js title=a.js", "text"]),
    _body,
)
_leaf = st.one_of(
    _fence,
    _fence.filter(lambda text: "`````" not in text).map(lambda text: f"``````text\n{text}``````\n"),
    st.sampled_from(["Some `words`.\n", "## Title\n", "***\n", "Then:\n\n    a = 1\n"]),
)


def _containers(inner):
    parts = st.lists(inner, min_size=1, max_size=3).map("\n".join)
    return st.one_of(
        parts.map(lambda text: prefixed(text, "> ")),
        parts.map(lambda text: "- Step\n" + prefixed(text, "  ")),
        parts.map(lambda text: "1. Step\n\n" + prefixed(text, "   ")),
    )


well_formed = st.lists(st.recursive(_leaf, _containers, max_leaves=6), max_size=4).map("\n".join)

_statement = st.sampled_from(
    [
        ["a = f(1)"],
        ['show("done")'],
        ["b = g(", "    1,", "    size=2,", ")"],
        ["c = {", '    "k": [', "        h(1),", "    ],", "}"],
    ]
)
_HEADERS = [
    ["if ok(a):"],
    ["if ok(a):", "elif b:", "else:"],
    ["for a in f(b):"],
    ["try:", "except KeyError:"],
    ["try:", "finally:"],
    ["with f() as a:"],
    ["@cached\ndef run(self, a):"],
    ["class A(B):"],
]


def _suite(statements):
    return st.lists(statements, min_size=1, max_size=3).map(
        lambda parts: [line for part in parts for line in part]
    )


def _compound(statements):
    def build(headers, suite):
        body = ["    " + line for line in suite]
        return [line for header in headers for line in (*header.split("\n"), *body)]

    return st.builds(build, st.sampled_from(_HEADERS), _suite(statements))


programs = _suite(st.recursive(_statement, _compound, max_leaves=4)).map(
    lambda lines: ["start()", *lines]
)
