"""Values that become part of a filter or a template. The linker finds them."""

from aigi_analyzers.rules.rule import Rule

_MEASURES = "vulnerability_score input_validation"

NOSQL_INJECTION = Rule(
    "nosql-injection",
    "security",
    _MEASURES,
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
FILTER_INJECTION = Rule(
    "filter-injection",
    "security",
    _MEASURES,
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
TEMPLATE_INJECTION = Rule(
    "template-injection",
    "security",
    _MEASURES,
    "high",
    fix="Keep the template fixed, and pass the value as one of its variables.",
    follows_data=True,
    cwe=1336,
    docs="""A value becomes the text of a template.

    Template languages can call functions, so whoever writes the template runs code on the server.

    Bad (a.py):
        from flask import render_template_string, request
        def greet():
            return render_template_string("<b>" + request.args["name"] + "</b>")
    Good (a.py):
        from flask import render_template_string, request
        def greet():
            return render_template_string("<b>{{ name }}</b>", name=request.args["name"])
    """,
)
