"""Outside input that is used unchecked where it can do harm. The linker finds it."""

from aigi_analyzers.rules.rule import Rule

_MEASURES = "input_validation vulnerability_score"

PATH_TRAVERSAL = Rule(
    "path-traversal",
    "security",
    _MEASURES,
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
REQUEST_FORGERY = Rule(
    "request-forgery",
    "security",
    _MEASURES,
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
EXTERNAL_ENTITIES = Rule(
    "external-entities",
    "security",
    _MEASURES,
    "high",
    fix="Have the parser refuse document types, or load no external entity.",
    follows_data=True,
    cwe=611,
    docs="""XML from outside is read by a parser that loads external entities.

    A document can name a file or an address as an entity, and so read it through this server.
    Java's parsers do that unless told not to. Those of .NET, lxml and libxmljs must be told to.

    Bad (Orders.java):
        import javax.servlet.http.HttpServletRequest;
        import javax.xml.parsers.DocumentBuilderFactory;
        class Orders {
            Object read(HttpServletRequest request) throws Exception {
                DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
                return factory.newDocumentBuilder().parse(request.getInputStream());
            }
        }
    Good (Orders.java):
        import javax.servlet.http.HttpServletRequest;
        import javax.xml.parsers.DocumentBuilderFactory;
        class Orders {
            Object read(HttpServletRequest request) throws Exception {
                DocumentBuilderFactory factory = DocumentBuilderFactory.newInstance();
                factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
                return factory.newDocumentBuilder().parse(request.getInputStream());
            }
        }
    """,
)
OPEN_REDIRECT = Rule(
    "open-redirect",
    "security",
    _MEASURES,
    "medium",
    fix="Redirect only to paths of this site, or to addresses on a list.",
    follows_data=True,
    cwe=601,
    docs="""A request chooses where the user is sent next.

    A link to this site can then land on a look-alike that asks for the password.

    Bad (a.js):
        export const done = (req, res) => res.redirect(req.query.next);
    Good (a.js):
        export const done = (req, res) => res.redirect(`/orders/${req.query.id}`);
    """,
)
REGEX_INJECTION = Rule(
    "regex-injection",
    "security",
    _MEASURES,
    "medium",
    fix="Escape the value, or search for it as plain text.",
    follows_data=True,
    cwe=1333,
    docs="""A request supplies a regular expression.

    A short pattern can take hours to match, and stop the server for everyone.

    Bad (a.js):
        export const search = (req, names) => names.filter((n) => RegExp(req.query.q).test(n));
    Good (a.js):
        export const search = (req, names) => names.filter((n) => n.includes(req.query.q));
    """,
)
UNCHECKED_LOOKUP = Rule(
    "unchecked-lookup",
    "security",
    _MEASURES,
    "medium",
    fix="Look the name up in a table of those that are allowed.",
    follows_data=True,
    cwe=470,
    docs="""A request chooses an attribute, a module or a nested key by name.

    It can name what was never meant to be reached, such as a private method or `__proto__`.

    Bad (a.py):
        from flask import request
        def act(player):
            return getattr(player, request.args["action"])()
    Good (a.py):
        from flask import request
        def act(player):
            return {"play": player.play, "stop": player.stop}[request.args["action"]]()
    """,
)
MASS_ASSIGNMENT = Rule(
    "mass-assignment",
    "security",
    _MEASURES,
    "medium",
    fix="Copy only the fields that the caller may set.",
    follows_data=True,
    cwe=915,
    docs="""A request's whole body is written to a record.

    The caller can add fields that the form never offered, such as a role.

    Bad (a.js):
        import { User } from "./models.js";
        export const join = (req) => User.create(req.body);
    Good (a.js):
        import { User } from "./models.js";
        export const join = (req) => User.create({ name: req.body.name });
    """,
)
