"""In an application a security finding costs only what its evidence earns."""

import pytest

from samples import private_key, report

BULK = {
    "shop/trims.py": "".join(
        f"def trim{n}(row):\n    if row.size{n}:\n        row.cut{n}()\n    row.mark{n}()\n"
        for n in range(170)
    )
}
FLASK = "import os\nfrom flask import Flask, redirect, request\napp = Flask(__name__)\nJOBS = {}\n"
KEY = "q7Hs2LmZ90aB" + "xT4rKe81VuWy"[::-1]
HASH = "import hashlib\ndef digest(password):\n    return hashlib.sha1(password).hexdigest()\n"
SERVE = "def main():\n    app.run(host='0.0.0.0', debug=True)\n"
MODEL = """from fastapi import FastAPI
from pydantic import BaseModel
app = FastAPI()
class Note(BaseModel):
    title: str
@app.put('/notes')
def save(note: Note):
    given = note.model_dump()
    parts = [PART for key, value in given.items()]
    db.execute(f"UPDATE notes SET {', '.join(parts)}")
"""
FLOW = "on:\n  {}\njobs:\n  a:\n    runs-on: ubuntu-24.04\n    steps:\n      - run: echo {}\n"
CHECK = "def test_key():\n    assert read('{}')\n"
GATED = """import fs from "node:fs";
const known = new Map();
export const gate = (req, res, next) => (known.has(req.query.KEY) ? next() : res.end());
export const open = (req, res) => res.json(fs.readdirSync("/srv/" + req.query.job));
"""
BRANCH = "${{ github.event.workflow_run.head_branch }}"


def is_charged(rule, files):
    return any(e["rule"] == rule and e["charged"] for e in report(BULK | files)["findings"])


def route(body, path="/a", given=""):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f"{FLASK}@app.route('{path}')\ndef view({given}):\n{lines}"


def removal(test):
    guard = f"if not {test}:\n    return ''"
    return route(f"name = request.args['n']\n{guard}\nos.remove('/srv/' + name)\nreturn ''")


def query(value):
    return f"db.execute(f\"SELECT id FROM users WHERE name = '{{{value}}}'\")"


def fetch(test):
    return "import requests\n" + route(
        f"if {test}:\n    requests.get(request.args['u'])\nreturn ''"
    )


def browser(guard):
    view = f"@app.route('/a')\n@{guard}\ndef view():\n    return listed()\n"
    return f"{FLASK}{view}def listed():\n    return os.listdir('/srv/' + request.args['p'])\n"


def saving(joint):
    return route(f"open('/srv/cover{joint}' + request.args['e'], 'w')\nreturn ''")


UNCHECKED = "import requests\ndef {}(url):\n    {}\n    return requests.get(url, verify=False)\n"
DRAWN = "import random\ndef make(user):\n    user.{} = str(random.randint(0, 999999))\n"
TWINS = [
    ("request-forgery", fetch("config.allow_localhost"), fetch("config.covers")),
    ("path-traversal", browser("admin_required"), browser("login_required")),
    (
        "html-injection",
        route("return f\"<a href={url_for('view', u=request.args['u'])}>\""),
        route("return f\"<a href={request.args['u']}>\""),
    ),
    ("path-traversal", saving("."), saving("/")),
    ("unverified-tls", UNCHECKED.format("is_alive", ""), UNCHECKED.format("load", "")),
    ("weak-password-hash", HASH.replace("def digest", "def cache_key"), HASH),
    ("guessable-token", DRAWN.format("nonce"), DRAWN.format("reset_token")),
    ("debug-mode", f"{FLASK}{SERVE.replace('def main()', 'if DEBUG')}", FLASK + SERVE + "main()\n"),
    (
        "html-injection",
        "from markupsafe import Markup\n" + route("save(Markup(request.form['c']).unescape())"),
        "from markupsafe import Markup\n" + route("return Markup(request.form['c'])"),
    ),
    ("path-traversal", removal("JOBS.get(name)"), removal("name")),
    ("path-traversal", removal("jobs.find_job(name)"), removal("os.path.exists(name)")),
    (
        "sql-injection",
        f"def _find(db, name):\n    return {query('name')}\n",
        route(f"name = request.args['n']\n{query('name')}\nreturn ''"),
    ),
    (
        "sql-injection",
        MODEL.replace("PART", "f'{key} = ?'"),
        MODEL.replace("PART", "f\"{key} = '{value}'\""),
    ),
    (
        "sql-injection",
        f"def _find(db, name):\n    {query('name')}\ndef find(db, name):\n    _find(db, name)\n",
        f"def find(db, name):\n    {query('name')}\n",
    ),
    (
        "html-injection",
        route("return f'<b>{tag}</b>'", "/<uuid_str:tag>", "tag"),
        route("return f'<b>{tag}</b>'", "/<path:tag>", "tag"),
    ),
    (
        "open-redirect",
        route("return redirect(request.headers['Referer'])"),
        route("return redirect(request.args['next'])"),
    ),
    ("hardcoded-secret", f"API_KEY = '{KEY}'\n", f"ADMIN_API_KEY = '{KEY}'\n"),
    ("hardcoded-secret", f"client_secret = '{KEY}'\n", f"SECRET_KEY = '{KEY}'\n"),
    (
        "hardcoded-secret",
        f"URL = 'postgres://shop:{KEY}@localhost/shop'\n",
        f"URL = 'postgres://shop:{KEY}@db.kiln.net/shop'\n",
    ),
    ("debug-mode", FLASK + SERVE, FLASK + SERVE + "main()\n"),
    (
        "weak-password-hash",
        f"import requests\n{HASH}def send(url):\n    requests.post(url, timeout=3)\n",
        HASH,
    ),
]
NAMED_TWINS = [
    *(("shop/web.py", *each) for each in TWINS),
    *(
        ("tests/test_keys.py", "hardcoded-secret", CHECK.format(typed), CHECK.format("sk-" + KEY))
        for typed in (
            "sk-" + "abc123def456ghi789jkl012mno",
            "sk-" + "a1b2c3d4e5f6g7h8i9j0k1",
            "ghp_" + "Zq81" * 9,
            "sk-" + "supersecretvalue" + KEY,
            "sk_" + KEY,
        )
    ),
    (
        ".github/workflows/a.yml",
        "unpinned-action",
        *(FLOW.replace("run: echo", "uses:").format("push:", f"a/b@{e}") for e in ("beta", "main")),
    ),
    ("shop/web.js", "path-traversal", GATED.replace("KEY", "job"), GATED.replace("KEY", "user")),
    (
        "Dockerfile",
        "runs-as-root",
        *(
            f'FROM debian:12\nRUN apt-get install {each}\nEXPOSE 80\nCMD ["shop"]\n'
            for each in ("fuse3", "curl")
        ),
    ),
    (
        "shop/web.js",
        "open-redirect",
        "export const a = (req, res) => save({ location: req.query.to });\n",
        "export const a = (req, res) => res.writeHead(302, { location: req.query.to });\n",
    ),
    *(
        (
            ".github/workflows/a.yml",
            "workflow-injection",
            FLOW.format(trigger, BRANCH),
            FLOW.format("workflow_run: {branches: ['fix/**']}", BRANCH),
        )
        for trigger in ("push:", "workflow_run: {branches: [main]}")
    ),
]
TYPED = "harbour" + "2291"
SIGNING = f"export const options = {{ secret: process.env.SESSION_SECRET || '{KEY}' }};\n"
REFUSAL = "if (STAGE && !process.env.SESSION_SECRET) throw new Error('unset');\n"
COMPOSE = "services:\n  web:\n    image: shop:1\n    environment:\n      - JWT_SECRET={}\n"
SHOWN = "export const show = (box) => {{ box.innerHTML = `<b>${{{}}}</b>`; }};\n"
LEAVE = "export const leave = () => {{ location.href = {}; }};\n"
SEND = """export const send = (req, res) => {{
  const name = req.query.name;
  if (!{}) return res.end();
  return res.sendFile("/srv/" + name);
}};
"""
QUOTED = """def _text(name):
    return '''SELECT id FROM users WHERE name = Q{}Q '''.format(name.replace("'", "''"))
def find(db, name):
    return db.execute(_text(name))
"""
CALLED = "on: push\njobs:\n  a:\n    {}@main\n"
ONWARD = "to = request.args['to']\nif not {}:\n    return ''\nreturn redirect(to)"
ONTO = "export const a = (req, res) => res.redirect(`/${{req.{}.locale}}`);\n".format
SAME = f"import os\ndef is_first(form):\n    return {{}} == '{TYPED}'\n".format
NAMED_TWINS += [
    *(
        ("shop/a.py", "hardcoded-secret", doubtful, plain)
        for doubtful, plain in [
            (f"password = '{TYPED}'\n", f"admin_password = '{TYPED}'\n"),
            ("LIMITS = {'reset_password': '1/m/ip'}\n", f"connect(password='{KEY}')\n"),
            (f"LOGIN = {{'password': '{KEY}'}}\n", f"ok = password == '{KEY}'\n"),
            tuple(
                f"DB = {{'host': '{host}', 'password': '{TYPED}'}}\n"
                for host in ("localhost", "db.shop.io")
            ),
        ]
    ),
    (
        "debug_login.py",
        "hardcoded-secret",
        f"admin_password = '{TYPED}'\n",
        f"JWT_SECRET = '{KEY}'\n",
    ),
    (
        "shop/a.js",
        "hardcoded-secret",
        *(REFUSAL.replace("STAGE", each) + SIGNING for each in ("isProduction", "isStrict")),
    ),
    ("compose.yaml", "hardcoded-secret", COMPOSE.format("longSigningWords12"), COMPOSE.format(KEY)),
    *(
        ("shop/a.js", "html-injection", SHOWN.format("location.search"), SHOWN.format(each))
        for each in ("decodeURI(location.hash)", "new URLSearchParams(location.search).get('q')")
    ),
    (
        "shop/a.js",
        "open-redirect",
        *map(LEAVE.format, ("location.href.split('?')[0]", "location.hash.slice(1)")),
    ),
    (
        "shop/a.js",
        "path-traversal",
        SEND.format("files().includes(`a/${name}`)"),
        SEND.format("name"),
    ),
    (
        "shop/a.py",
        "open-redirect",
        *(route(ONWARD.format(e)) for e in ("Uri.get_by(uri=to)", "to")),
    ),
    (
        "shop/a.js",
        "open-redirect",
        *map(LEAVE.format, ("location.search + '&page=2'", "location.search.slice(1)")),
    ),
    ("shop/a.js", "open-redirect", ONTO("params"), ONTO("query")),
    *(
        ("shop/a.py", "hardcoded-secret", doubtful, plain)
        for doubtful, plain in [
            ("ADMIN_PASSWORD = 's3store.admin-password'\n", "ADMIN_PASSWORD = 's3store-4291'\n"),
            ("ADMIN_TOKEN = 'X-B2b-Admin-Token'\n", "ADMIN_TOKEN = 'my-b2b-admin-token'\n"),
            (SAME("os.environ['ADMIN_PASSWORD']"), SAME("form['password']")),
            (SAME("settings.ADMIN_PASSWORD"), SAME("form.password")),
        ]
    ),
    ("shop/a.py", "sql-injection", QUOTED.replace("Q", "'"), QUOTED.replace("Q", '"')),
    (
        ".github/workflows/a.yml",
        "unpinned-action",
        CALLED.format("uses: shop/shop/.github/workflows/b.yml"),
        CALLED.format("runs-on: ubuntu-24.04\n    steps:\n      - uses: other/swap"),
    ),
]


@pytest.mark.parametrize(("path", "rule", "doubtful", "plain"), NAMED_TWINS)
def test_only_the_plain_twin_is_charged(path, rule, doubtful, plain):
    assert (is_charged(rule, {path: doubtful}), is_charged(rule, {path: plain})) == (False, True)


@pytest.mark.parametrize(("line", "code"), [("# KEY = {!r}\n", 0), ("KEY = {!r}\n", 1)])
def test_a_local_key_file_blocks_only_if_the_code_names_it(run, write, line, code):
    name = "local_data/signing.key"
    write({**BULK, name: private_key(), "shop/settings.py": line.format(name)})
    assert run("check").code == code


@pytest.mark.parametrize(
    ("beside", "is_started"),
    [
        ({}, True),
        ({"app.py": FLASK}, False),
        ({"app.py": FLASK, "Procfile": "web: gunicorn edge:app\n"}, False),
        ({"app.py": FLASK, "Procfile": "web: python edge.py\n"}, True),
        ({"app.py": FLASK, ".replit": 'run = ["python3", "edge.py"]\n'}, True),
    ],
)
def test_a_debugger_counts_in_a_script_that_is_started(run, write, beside, is_started):
    script = FLASK + SERVE.replace("def main()", "if __name__ == '__main__'")
    write(BULK | beside | {"edge.py": script})
    findings = run("check", ".", "--format", "json").json["findings"]
    assert any(e["rule"] == "debug-mode" and e["charged"] for e in findings) == is_started
