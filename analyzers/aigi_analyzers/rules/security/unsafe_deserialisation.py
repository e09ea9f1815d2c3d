"""Data is loaded in a format that can run code."""

from aigi_analyzers.rules.rule import Rule

UNSAFE_DESERIALISATION = Rule(
    "unsafe-deserialisation",
    "security",
    "vulnerability_score input_validation",
    "medium",
    fix="Use a format that holds only data: JSON, or `yaml.safe_load`.",
    codes="B301 B302 B506 B614",
    follows_data=True,
    cwe=502,
    docs="""Data is loaded in a format that can run code.

    Loading a pickle, or YAML with the full loader, calls whatever the data names.

    Bad (a.py):
        import pickle
        def load(blob):
            return pickle.loads(blob)
    Good (a.py):
        import json
        def load(blob):
            return json.loads(blob)
    """,
)
