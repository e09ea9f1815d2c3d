"""A secret, an unchecked certificate or a fork's checkout blocks only where it is in force."""

import pytest

from samples import private_key
from security.test_applications import BULK, KEY, is_charged

SOCKET = """import tls from "node:tls";
export const look = (host, done) => {{
  const socket = tls.connect({{ host, rejectUnauthorized: false }}, () => done(socket.{}()));
}};
""".format
CLIENT = """package shop
import ("crypto/tls"; "net/http")
var {} = &http.Transport{{TLSClientConfig: &tls.Config{{InsecureSkipVerify: true}}}}
""".format
JOB = """on: pull_request_target
jobs:
  a:
    runs-on: ubuntu-24.04
    if: {}
    steps:
      - run: gh pr checkout 1
      - run: {}
""".format
WORKFLOW = ".github/workflows/a.yml"
URL = f"URL = 'postgres://shop:{KEY}@{{}}/shop'\n".format
SETTING = f'{{"encryptionKey": "{KEY}"}}\n'
SIGN = f"import jwt\ntoken = '{KEY}'\ndef seal(claims):\n    return {{}}(claims, token)\n".format
MAIL = (
    "export const a = {{ host: '{}', tls: {{ rejectUnauthorized: false }}, help: 'http://a.io' }};"
)
LOGIN = f"HOST = 'db.kiln.org'\n{{}}password = '{KEY}'\n".format
FETCH = """import requests
def look(url, login):
    reply = requests.get(url, verify=False, timeout=3{})
    reply.raise_for_status()
    return {}
""".format
ECHO = """import express from "express";
const app = express();
app.{}("/a/:name", (req, res) => {{
  const name = req.{}.name;
  {}
}});
""".format
GREET = "res.send(`No ${name}`);"
ECHOED = ECHO("get", "query", GREET)
ORDER = """from flask import request
from pymongo import MongoClient
db = MongoClient().shop
def order(user):
    if user.role not in [{!r}, "manager"]:
        return
    db.items.delete_one({{"id": request.json["id"]}})
""".format
SERVLET = """class A extends HttpServlet {{
  void doGet(HttpServletRequest request, HttpServletResponse response) throws Exception {{
    {}
    response.getWriter().write("No " + request.getParameter("a"));
  }}
}}
""".format
CONTEXT = """import ssl
def context(mode):
    made = ssl.create_default_context()
    made.verify_mode = ssl.CERT_NONE
    if mode == "full":
        {}
    return made
""".format
UPDATE = """from flask import request
def save(db):
    changes = {}
    parts = [f"{{key}} = ?" for key, value in changes.items()]
    db.execute(f"UPDATE notes SET {{', '.join(parts)}}")
""".format
UPLOAD = """from fastapi import FastAPI, Request
app = FastAPI()
@app.post("/a")
def save(request: Request):
    open("/srv/" + request.{}, "w").close()
""".format
FOLLOW = """import requests
from flask import request
def follow():
    url = request.args["url"]
    fine, _ = {}(url)
    return requests.get(url, timeout=3).text if fine else ""
""".format
BANNER = "export const a = (b) => (b.innerHTML = `<b>${{new URL(location.href).{}}}`);".format
DIGEST = "import hashlib\ndef fits(password):\n    return {}(hashlib.sha1(password))\n".format
MODULE = '{}mod a {{ fn b() -> Login {{ Login {{ admin_password: "heron2291" }} }} }}'.format
DECODE = """import jwt from "jsonwebtoken";
import jar from "{}";
export const who = (req) => jar.{}(() => jwt.decode(req.cookies.token).id);
""".format
ASK = "import os\nfrom flask import request\ndef show():\n    os.system('ls ' + {})\n".format
TWINS = [
    *(
        ("unverified-token", "shop/a.js", DECODE(*each), DECODE("jar", "run"))
        for each in (("js-cookie", "run"), ("passport", "authenticate"))
    ),
    ("hardcoded-secret", "shop/a.py", SIGN("max"), SIGN("jwt.encode")),
    ("hardcoded-secret", "shop/a.py", LOGIN("class Form:\n    "), LOGIN("")),
    ("unverified-tls", "shop/a.js", MAIL.format("localhost"), MAIL.format("mail.kiln.org")),
    *(
        ("unverified-tls", "shop/a.py", FETCH("", "reply.status_code"), FETCH(*each))
        for each in (("", "reply.json()"), ("", "reply"), (", auth=login", "reply.status_code"))
    ),
    *(
        ("html-injection", "shop/a.js", ECHO(*each), ECHOED)
        for each in (
            ("delete", "params", GREET),
            ("all", "body", GREET),
            ("get", "query", "const all = load(); all.push(name); res.send(all);"),
            ("get", "query", f"if (stored.some((each) => each.name === name)) {GREET}"),
            ("get", "query", "res.send(`No ${name.replace(UNSAFE, '')}`);"),
        )
    ),
    ("nosql-injection", "shop/a.py", ORDER("admin"), ORDER("guest")),
    ("html-injection", "shop/A.java", SERVLET("asText(response);"), SERVLET("")),
    ("html-injection", "shop/a.js", BANNER("search"), BANNER("searchParams.get('q')")),
    *(
        ("html-injection", "shop/a.js", ECHO("put", "query", each), ECHO("get", "query", each))
        for each in (
            "res.send(req.query.name);",
            "if (!find(name)) res.status(404).send(`No ${name}`);",
        )
    ),
    (
        "unverified-tls",
        "shop/a.py",
        *map(CONTEXT, ("made.verify_mode = ssl.CERT_REQUIRED", "made.load_default_certs()")),
    ),
    ("sql-injection", "shop/a.py", *map(UPDATE, ("{'a': request.json['a']}", "request.json"))),
    ("path-traversal", "shop/a.py", UPLOAD("user.name"), UPLOAD("query_params['name']")),
    ("request-forgery", "shop/a.py", FOLLOW("is_safe_url"), FOLLOW("describe")),
    ("weak-password-hash", "shop/a.py", DIGEST("scrypt_of"), DIGEST("find")),
    ("hardcoded-secret", "shop/a.rs", MODULE("#[cfg(test)]\n"), MODULE("")),
    ("command-injection", "shop/a.py", ASK("input()"), ASK("request.args['a']")),
    ("unverified-tls", "shop/a.js", SOCKET("getPeerCertificate"), SOCKET("read")),
    ("unverified-tls", "shop/a.go", CLIENT("InsecureTransport"), CLIENT("Transport")),
    ("untrusted-checkout", WORKFLOW, JOB("true", "gh pr review -a"), JOB("true", "./build")),
    *(
        ("untrusted-checkout", WORKFLOW, JOB(each, "npm ci"), JOB("github.actor != 'a'", "npm ci"))
        for each in ("github.actor == 'a'", "github.event.pull_request.user.login == 'a'")
    ),
    ("hardcoded-secret", "shop/config.yml", f"# token: {KEY}\n", f"token: {KEY}\n"),
    ("hardcoded-secret", "shop/a.py", URL("db.example.org"), URL("db.kiln.org")),
    ("hardcoded-secret", "shop/a.py", URL("db.kiln.test"), URL("db.test.kiln.org")),
]


@pytest.mark.parametrize(("rule", "path", "meant", "faulty"), TWINS)
def test_only_the_faulty_twin_is_charged(rule, path, meant, faulty):
    assert (is_charged(rule, {path: meant}), is_charged(rule, {path: faulty})) == (False, True)


@pytest.mark.parametrize(
    ("text", "aside", "shipped"),
    [
        (SETTING, "public/locales/cr/settings.json", "shop/settings.json"),
        (f"TOKEN={KEY}\n", ".env.mock", ".env.production"),
        (f"SECRET_KEY = '{KEY}'\n", "shop/settings/base.py", "shop/settings/production.py"),
        (SETTING, "out/server/keys.json", "shop/secrets.json"),
        (f"SECRET_KEY = '{KEY}'\n", "demodesk/settings.py", "desk/settings.py"),
        (f"SECRET_KEY = '{KEY}'\n", "runtests.py", "run.py"),
    ],
)
def test_a_key_is_charged_where_it_is_shipped(text, aside, shipped):
    found = [is_charged("hardcoded-secret", {each: text}) for each in (aside, shipped)]
    assert found == [False, True]


def test_injection_in_a_development_server_is_only_shown():
    text = ECHO("get", "query", "require('child_process').execSync(`git add ${name}`);")
    paths = ("shop/dev-server.js", "shop/server.js")
    assert [is_charged("command-injection", {each: text}) for each in paths] == [False, True]


@pytest.mark.parametrize(
    ("path", "named", "code"),
    [
        ("certs/server.key", "server.key", 1),
        ("certs/server.key", "other.key", 0),
        ("certs/localhost.key", "localhost.key", 0),
        (".examples/tls/server.key", "server.key", 0),
    ],
)
def test_a_key_file_blocks_where_production_names_it(run, write, path, named, code):
    write({**BULK, path: private_key(), "shop/settings.py": f"KEY = 'certs/{named}'\n"})
    assert run("check").code == code


@pytest.mark.parametrize(("path", "code"), [("tests/keys.py", 0), (".env.test", 1), ("a.py", 1)])
def test_a_token_in_the_tests_of_a_surveyed_application_is_only_shown(run, write, path, code):
    write({**BULK, path: f"KEY='sk-{KEY}'\n"})
    assert run("check").code == code


@pytest.mark.parametrize(
    ("user", "name", "code"), [("tests/test_a.py", "test_key", 0), ("shop/web.py", "start", 1)]
)
def test_a_key_in_code_blocks_unless_only_tests_import_it(run, write, user, name, code):
    uses = "from shop.keys import KEY\ndef {}():\n    assert KEY.strip()\n"
    write({**BULK, "shop/keys.py": f"KEY = {private_key()!r}\n", user: uses.format(name)})
    assert run("check").code == code


def test_a_parameter_with_no_caller_blocks_except_in_a_survey(run, write):
    files = {"shop/a.py": "import os\ndef show(branch):\n    os.system('git show ' + branch)\n"}
    write(BULK | files)
    assert (is_charged("command-injection", files), run("check").code) == (True, 0)


def test_unchecked_certificates_in_a_script_for_one_job_are_only_shown():
    text, paths = FETCH("", "reply.json()"), ("fix_orders.py", "shop/orders.py")
    assert [is_charged("unverified-tls", {each: text}) for each in paths] == [False, True]
