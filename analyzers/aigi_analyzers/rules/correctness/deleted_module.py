"""A file that an earlier layer or commit had is gone, and is still imported."""

from aigi_analyzers.rules.rule import Rule

DELETED_MODULE = Rule(
    "deleted-module",
    "correctness",
    "logic_consistency",
    "high",
    fix="Restore the file, or stop importing it.",
    docs="""A file that an earlier layer or commit had is gone, and is still imported.

    The import fails. `layer`, `--since` and the hooks report this, since they know what was there.

    Bad (a.py):
        from billing import total  # billing.py was deleted
    Good (a.py):
        from invoices import total
    """,
)
