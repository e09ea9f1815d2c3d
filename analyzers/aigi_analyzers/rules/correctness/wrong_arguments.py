"""A call does not fit the function that it calls."""

from aigi_analyzers.rules.rule import Rule

WRONG_ARGUMENTS = Rule(
    "wrong-arguments",
    "correctness",
    "api_contract",
    "high",
    fix="Make the call and the signature agree.",
    docs="""A call does not fit the function that it calls.

    The function may be the standard library's, or stand anywhere in the code that was given. In
    JavaScript a missing argument counts only if the function cannot do without it.

    Bad (a.py):
        def area(width, height):
            return width * height
        print(area(3))
    Good (a.py):
        def area(width, height):
            return width * height
        print(area(3, 4))
    Bad (a.js):
        const area = (width, height) => width * height;
        console.log(area(3));
    Good (a.js):
        const area = (width, height) => width * height;
        console.log(area(3, 4));
    """,
)
