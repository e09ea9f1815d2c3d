"""A request chooses which file is opened."""

from aigi_analyzers.rules.rule import Rule

PATH_TRAVERSAL = Rule(
    "path-traversal",
    "security",
    "input_validation vulnerability_score",
    "high",
    fix="Reduce it to a bare file name, or check that the resolved path stays in its folder.",
    follows_data=True,
    cwe=22,
    docs="""A request chooses which file is opened.

    With `../` in the value, it reads or overwrites any file that the server can.

    Bad (a.py):
        from flask import request, send_file
        def download():
            return send_file("files/" + request.args["name"])
    Good (a.py):
        import os
        from flask import request, send_file
        def download():
            return send_file("files/" + os.path.basename(request.args["name"]))
    Bad (a.js):
        export const download = (req, res) => res.sendFile("/srv/files/" + req.query.name);
    Good (a.js):
        import path from "node:path";
        export const download = (req, res) => res.sendFile("/srv/" + path.basename(req.query.name));
    """,
)
