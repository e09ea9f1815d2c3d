"""A name is imported from a module that does not have it."""

from aigi_analyzers.rules.rule import Rule

MISSING_EXPORT = Rule(
    "missing-export",
    "correctness",
    "api_contract",
    "high",
    fix="Export it, or import the name that the module does have.",
    docs="""A name is imported from a module that does not have it.

    Only modules that were given whole are judged. A block in an answer may show just a part of its
    file, so there the finding never blocks.

    Bad (a.md):
        ~~~js:sums.js
        export const add = (a, b) => a + b;
        ~~~
        ~~~js:main.js
        import add from "./sums.js";
        console.log(add(1, 2));
        ~~~
    Good (a.md):
        ~~~js:sums.js
        export const add = (a, b) => a + b;
        ~~~
        ~~~js:main.js
        import { add } from "./sums.js";
        console.log(add(1, 2));
        ~~~
    """,
)
