"""A value is joined into an XPath expression or an LDAP filter."""

from aigi_analyzers.rules.rule import Rule

FILTER_INJECTION = Rule(
    "filter-injection",
    "security",
    "vulnerability_score input_validation",
    "high",
    fix="Pass the value as an XPath variable, or escape it for LDAP.",
    follows_data=True,
    cwe=74,
    docs="""A value is joined into an XPath expression or an LDAP filter.

    A quote or a bracket in the value changes which entries are selected.

    Bad (a.py):
        from flask import request
        def find(tree):
            return tree.xpath(f"//book[@id='{request.args['id']}']")
    Good (a.py):
        from flask import request
        def find(tree):
            return tree.xpath("//book[@id=$id]", id=request.args["id"])
    """,
)
