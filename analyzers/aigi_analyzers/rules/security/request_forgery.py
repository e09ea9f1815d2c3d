"""A request chooses which server this one calls."""

from aigi_analyzers.rules.rule import Rule

REQUEST_FORGERY = Rule(
    "request-forgery",
    "security",
    "input_validation vulnerability_score",
    "high",
    fix="Fix the host in the code, or look it up in a list of allowed ones.",
    follows_data=True,
    cwe=918,
    docs="""A request chooses which server this one calls.

    The caller can reach services that only this server can see.

    Bad (a.js):
        export const relay = (req) => fetch(req.query.url);
    Good (a.js):
        export const relay = (req) => fetch(`https://example.com/items/${req.query.id}`);
    """,
)
