"""A value is joined into the text of a SQL query."""

from aigi_analyzers.rules.rule import Rule

SQL_INJECTION = Rule(
    "sql-injection",
    "security",
    "vulnerability_score input_validation",
    "high",
    fix="Keep the query's text fixed and pass the values as bound parameters.",
    codes="B608 B610 B611",
    follows_data=True,
    cwe=89,
    docs="""A value is joined into the text of a SQL query.

    Whoever supplies the value can rewrite the query, and read or destroy any table.

    Bad (a.py):
        def find(cursor, name):
            return cursor.execute(f"SELECT id FROM users WHERE name = '{name}'")
    Good (a.py):
        def find(cursor, name):
            return cursor.execute("SELECT id FROM users WHERE name = ?", (name,))
    Bad (a.js):
        const find = (db, name) => db.query("SELECT id FROM users WHERE name = '" + name + "'");
    Good (a.js):
        const find = (db, name) => db.query("SELECT id FROM users WHERE name = $1", [name]);
    """,
)
