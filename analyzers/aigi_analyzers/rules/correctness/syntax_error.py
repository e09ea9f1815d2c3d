"""The code does not parse."""

from aigi_analyzers.rules.rule import Rule

SYNTAX_ERROR = Rule(
    "syntax-error",
    "correctness",
    "syntax_validity",
    "critical",
    fix="Correct the syntax, or send the rest of the code if it was cut off.",
    codes="invalid-syntax F404 F407 F621 F622 F701 F702 F704 F706 F707 PLE0115 PLE0117 PLE0118",
    hides_code=True,
    docs="""The code does not parse.

    None of it can run, and none of it can be checked, so it is a debt in every dimension.

    Bad (a.py):
        def area(width, height)
            return width * height
    Good (a.py):
        def area(width, height):
            return width * height
    Bad (a.ts):
        export function area(width: number, height: number) {
          return width * height;
    Good (a.ts):
        export function area(width: number, height: number) {
          return width * height;
        }
    """,
)
