"""A function has more branching, depth or length than most well-kept code."""

from aigi_analyzers.rules.rule import Rule

COMPLEX_FUNCTION = Rule(
    "complex-function",
    "complexity",
    "",
    "low",
    fix="Extract the nested parts into named functions, and return early.",
    docs="""A function has more branching, depth or length than most well-kept code.

    It is hard to hold in the head and to test. Flow complexity, nesting and size overlap, so only
    the worst of them is charged. Flow complexity is cognitive complexity without the expressions
    that only choose a value. Under 5 a function is free at any length, and in an application up to
    25. From 40 it is medium if it is nested four deep, except in a migration or a tool. Parts that
    merely hand their variables on to each other count as one function.

    Bad (a.py):
        def late(teams, out):
            for team in teams:
                for member in team.members:
                    if member.active:
                        for task in member.tasks:
                            if task.overdue:
                                out.add(task)
    Good (a.py):
        def overdue(member):
            return [task for task in member.tasks if task.overdue] if member.active else []
        def late(teams, out):
            for team in teams:
                for member in team.members:
                    out.update(overdue(member))
    """,
)
