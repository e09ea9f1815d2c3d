"""Code that could not be read. The analysis reports these before any other rule runs."""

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
UNVERIFIED_SYNTAX = Rule(
    "unverified-syntax",
    "correctness",
    "syntax_validity",
    "low",
    fix="Check the line with the language's own compiler. For an edit, send the whole function.",
    hides_code=True,
    docs="""Part of the code did not parse, and the fault may be the parser's.

    The TypeScript and JSX grammars refuse some valid code, and an edit may start and stop in
    mid-statement. What did parse is still analysed.

    Bad (a.ts):
        export const total: number = 1 +* 2;
    Good (a.ts):
        export const total: number = 1 + 2;
    """,
)
NOT_ANALYSED = Rule(
    "not-analysed",
    "correctness",
    "syntax_validity",
    "medium",
    fix="Mend or split the file, raise the limit in the settings, or exclude it there.",
    hides_code=True,
    docs=f"""The code could not be read, or is past a limit.

    What was not analysed is never taken for clean: the result is incomplete.

    Bad (a.py):
        depth = {"[" * 91}
        {"]" * 91}
    Good (a.py):
        depth = [[]]
    """,
)
