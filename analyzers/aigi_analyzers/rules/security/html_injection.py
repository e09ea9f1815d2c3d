"""A value is written into markup unescaped."""

from aigi_analyzers.rules.rule import Rule

HTML_INJECTION = Rule(
    "html-injection",
    "security",
    "vulnerability_score input_validation",
    "medium",
    fix="Escape the value, or set it as text (`textContent`, a template variable).",
    codes="B308 B701 B702 B703 B704",
    follows_data=True,
    cwe=79,
    docs="""A value is written into markup unescaped.

    A script in the value runs in the browser of whoever views the page.

    Bad (a.js):
        export function greet(box, name) {
          box.innerHTML = `<b>${name}</b>`;
        }
    Good (a.js):
        export function greet(box, name) {
          box.textContent = name;
        }
    Bad (a.py):
        from django.http import HttpResponse
        def greet(request):
            return HttpResponse("<b>" + request.GET["name"] + "</b>")
    Good (a.py):
        from django.http import HttpResponse
        from django.utils.html import escape
        def greet(request):
            return HttpResponse("<b>" + escape(request.GET["name"]) + "</b>")
    """,
)
