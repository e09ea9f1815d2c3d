"""A password, key or token is logged, or sent in a response."""

from aigi_analyzers.rules.rule import Rule

EXPOSED_SECRET = Rule(
    "exposed-secret",
    "security",
    "data_protection",
    "medium",
    fix="Leave the secret out, or show only whether it is set.",
    follows_data=True,
    presumes="the value is a real secret, and others read it",
    cwe=532,
    docs="""A password, key or token is logged, or sent in a response.

    Logs are kept longer, and read by more people, than the place that the secret came from.
    In a whole application it blocks only where a response holds a setting that is private by its
    kind: a password, a secret, or the key of a vendor who makes none for browsers.

    Bad (a.py):
        import logging
        def sign_in(name, password):
            logging.info("sign-in by %s with %s", name, password)
    Good (a.py):
        import logging
        def sign_in(name, password):
            logging.info("sign-in by %s", name)
    Bad (a.js):
        export const about = (req, res) => res.json({ key: process.env.MAIL_API_KEY });
    Good (a.js):
        export const about = (req, res) => res.json({ hasKey: Boolean(process.env.MAIL_API_KEY) });
    """,
)
