"""Files import each other as they load."""

from aigi_analyzers.rules.rule import Rule

IMPORT_CYCLE = Rule(
    "import-cycle",
    "complexity",
    "dependency_score",
    "medium",
    fix="Move what both need into a third module.",
    remedy="removal",
    docs="""Files import each other as they load.

    Whichever loads first sees the other half-made, and neither can be used or tested alone.
    Imports for types only, and imports inside functions, do not count.

    Bad (orders.py):
        from users import User
    Bad (users.py):
        from orders import Order
    Good (orders.py):
        from users import User
    Good (users.py):
        User = dict
    """,
)
