"""Faults of size and structure. Their debts come from figures, against the calibration."""

from aigi_analyzers.rules.rule import Rule

COMPLEX_FUNCTION = Rule(
    "complex-function",
    "complexity",
    "",
    "low",
    fix="Extract the nested parts into named functions, and return early.",
    docs="""A function has more paths, depth or statements than most well-kept code.

    It is hard to hold in the head and to test. Cyclomatic and cognitive complexity, nesting and
    size overlap, so only the worst of them is charged. Parts that merely hand their variables on
    to each other count as one function.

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
DUPLICATE_CODE = Rule(
    "duplicate-code",
    "complexity",
    "",
    "low",
    fix="Keep one copy as a function, and call it from each place.",
    remedy="removal",
    docs="""A run of statements stands in two places, perhaps with other names and values.

    A fix to one copy will miss the other.

    Bad (a.py):
        def invoice(rows, out):
            net = sum(row.price * row.count for row in rows)
            tax = round(net * out.rate / 100, 2)
            out.write("Invoice", len(rows), net, tax)
            out.write("Total", round(net + tax, 2), out.currency)
            return out.close(net + tax, len(rows))
        def quote(lines, page):
            base = sum(line.price * line.count for line in lines)
            duty = round(base * page.rate / 100, 2)
            page.write("Quote", len(lines), base, duty)
            page.write("Total", round(base + duty, 2), page.currency)
            return page.close(base + duty, len(lines))
    Good (a.py):
        def bill(title, rows, out):
            net = sum(row.price * row.count for row in rows)
            tax = round(net * out.rate / 100, 2)
            out.write(title, len(rows), net, tax)
            out.write("Total", round(net + tax, 2), out.currency)
            return out.close(net + tax, len(rows))
    """,
)
HIGH_FAN_OUT = Rule(
    "high-fan-out",
    "complexity",
    "dependency_score",
    "low",
    fix="Split the file by job, so that each part needs less.",
    remedy="removal",
    docs="""A file with logic of its own imports more modules than most well-kept code.

    It does too many jobs, and a change to any of those modules may break it.

    Bad (a.py):
        import abc, array, ast, base64, bisect, bz2, cmd, code, copy, csv, dis, email, enum, errno
        import glob, gzip, heapq, hmac, html, io, json, lzma, math, os, pdb, queue, re, sys, time
        def size(path):
            return os.stat(path).st_size if path else len(sys.argv)
    Good (a.py):
        import os, sys
        def size(path):
            return os.stat(path).st_size if path else len(sys.argv)
    """,
)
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
