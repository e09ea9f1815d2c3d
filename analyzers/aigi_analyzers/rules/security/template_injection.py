"""A value becomes the text of a template."""

from aigi_analyzers.rules.rule import Rule

TEMPLATE_INJECTION = Rule(
    "template-injection",
    "security",
    "vulnerability_score input_validation",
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
