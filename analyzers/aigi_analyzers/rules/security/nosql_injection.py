"""A request's own structure becomes part of a database filter."""

from aigi_analyzers.rules.rule import Rule

NOSQL_INJECTION = Rule(
    "nosql-injection",
    "security",
    "vulnerability_score input_validation",
    "high",
    fix="Convert the value to a string, check its type, or put it under `$eq`.",
    follows_data=True,
    cwe=943,
    docs="""A request's own structure becomes part of a database filter.

    JSON can hold an operator where a string was meant, and the filter then matches any record.

    Bad (a.js):
        export const find = (users, req) => users.findOne({ name: req.body.name });
    Good (a.js):
        export const find = (users, req) => users.findOne({ name: String(req.body.name) });
    """,
)
