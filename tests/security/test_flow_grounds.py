"""A flow blocks an application only on closed grounds, and a small program without them."""

import pytest

from samples import report
from security.test_applications import BULK, FLASK


def flask(body, guard="", path="/a"):
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    head = f"import requests\n{FLASK}@app.route('{path}', methods=['GET', 'POST'])\n"
    return {"shop/web.py": f"{head}{guard and f'@{guard}'}\ndef view():\n{lines}"}


def express(body, guard="", before=""):
    return {
        "shop/web.js": f"""import express from "express";
import fs from "node:fs";
import mongoose from "mongoose";
const Note = mongoose.model("Note");
const app = express();
{before}
app.post("/a", {guard}async (req, res) => {{ {body} }});
"""
    }


def fastapi(router="", given=""):
    return {
        "shop/web.py": f"""import os
from fastapi import APIRouter, Depends
router = APIRouter({router})
@router.post('/a')
def drop(name: str, {given}):
    os.remove('/srv/' + name)
"""
    }


def routed(guard):
    return {
        "shop/files.js": f'import fs from "fs";\nexport function drop(req, res) {{ {UNLINK} }}\n',
        "shop/web.js": f'import {{ drop }} from "./files.js";\nrouter.post("/a", {guard}, drop);\n',
    }


def django(mixin):
    return {
        "shop/views.py": f"""import os
from django.views import View
class Drop({mixin}, View):
    def post(self, request):
        os.remove('/srv/' + request.POST['name'])
"""
    }


REMOVE = "os.remove('/srv/' + request.args['a'])"
READ = "return open(request.args['a']).read()"
UNLINK = "fs.unlinkSync('/srv/' + req.body.name);"
HELLO = "return '<p>' + request.{}['a']".format
FETCH = "to = request.args['a']\n{}\nrequests.get(to, timeout=3)".format
PING = "host = request.args['a']\n{}\nos.system('ping ' + host)".format
FIND = "res.json(await Note.findOne({{ {}: req.body.a }}));".format
KEEP = (
    "from pathlib import Path\nname = request.args['a']\nopen(f'/srv/{{new()}}{{{}}}', 'w')".format
)
RELAY = "reply = requests.get(request.args['{}'], timeout=3)\nreturn {{'a': reply.{}}}".format
ECHO = "from django.http import HttpResponse\nreturn HttpResponse(request.args['a'], {!r})".format
SIGNED_IN = "login_required"


def by_helper(key):
    files = express(f"res.json(await pick({{ {key}: req.body.{key} }}));")
    helper = 'const pick = (filter) => db.collection("notes").findOne(filter);\n'
    return {name: text + helper for name, text in files.items()}


TWINS = {
    "path-traversal": [
        (flask("os.remove(request.args['a'])"), flask(REMOVE)),
        (flask(READ, SIGNED_IN), flask(READ)),
        (flask("os.remove(os.path.join(request.args['in'], request.args['a']))"), flask(REMOVE)),
        (
            flask("open(Path(request.args['in']) / request.args['a'], 'w')"),
            flask("open(HOME / request.args['a'], 'w')"),
        ),
        (flask(REMOVE, path="/admin/a"), flask(REMOVE, path="/badminton")),
        (flask(REMOVE, "roles_required('editor')"), flask(REMOVE, "roles_required('user')")),
        (fastapi("prefix='/admin'"), fastapi("prefix='/files'")),
        (fastapi("dependencies=[Depends(staff_only)]"), fastapi("dependencies=[Depends(auth)]")),
        (fastapi(given="_=Depends(Auth(Group.admin))"), fastapi(given="user: CurrentUser")),
        (django("StaffRequiredMixin"), django("LoginRequiredMixin")),
        (express(UNLINK, "authorize('admin'), "), express(UNLINK, "authorize(), ")),
        (express(UNLINK, "", "app.use(isAdmin);"), express(UNLINK, "", "app.use('/b', isAdmin);")),
        (routed("requireAdmin"), routed("requireAuth")),
        (flask(KEEP("os.path.splitext(name)[1]")), flask(KEEP("name"))),
        (flask(KEEP("Path(name).suffix")), flask(KEEP("name.strip()"))),
    ],
    "html-injection": [
        (flask(HELLO("form"), SIGNED_IN), flask(HELLO("form"))),
        (flask(ECHO("text/plain")), flask(ECHO("text/html"))),
        (flask(HELLO("cookies")), flask(HELLO("args"), SIGNED_IN)),
        (flask("return '<p>' + request.files['a'].filename"), flask(HELLO("args"))),
        (
            flask("pair = (request.args['a'], 1)\nreturn '<p>' + pair[pick()]"),
            flask("name, size = (request.args['a'], 1)\nreturn '<p>' + name"),
        ),
        (express("res.send(`<p>${req.url}`);"), express("res.send(`<p>${decodeURI(req.url)}`);")),
        (
            express("res.send(`<p>${req.body.a}`);", "auth, "),
            express("res.send(`<p>${req.body.a}`);"),
        ),
    ],
    "request-forgery": [
        (flask(FETCH("policy.enforce(to)")), flask(FETCH("log.info(to)"))),
        (flask(RELAY("webhook_url", "text")), flask(RELAY("url", "text"))),
        (flask(RELAY("url", "ok"), SIGNED_IN), flask(RELAY("url", "text"), SIGNED_IN)),
        (flask(FETCH(""), SIGNED_IN), flask(RELAY("url", "ok"))),
        (
            flask(FETCH("if not to.startswith(SITES):\n    abort(400)")),
            flask(FETCH("if not to.startswith(('http://', 'https://')):\n    abort(400)")),
        ),
    ],
    "command-injection": [
        (
            flask(PING("if not known(host):\n    abort(400)")),
            flask(PING("if not host:\n    abort(400)")),
        ),
        (flask("os.system(request.args['a'])", SIGNED_IN), flask(PING(""), SIGNED_IN)),
    ],
    "sql-injection": [
        (
            flask("db.execute(request.args['a'])"),
            flask("db.execute('SELECT a FROM t ORDER BY ' + request.args['a'])"),
        )
    ],
    "nosql-injection": [
        (express(FIND("title"), "auth, "), express(FIND("title"))),
        (by_helper("title"), by_helper("email")),
        (express(FIND("title"), "auth, "), express(FIND("resetToken"), "auth, ")),
    ],
    "code-injection": [
        (
            {"shop/a.js": "eval(`go('${location.href}')`);\n"},
            {"shop/a.js": "eval(decodeURIComponent(location.hash.slice(1)));\n"},
        )
    ],
}
CASES = [(rule, *each) for rule, twins in TWINS.items() for each in twins]


def blocks(rule, files):
    found = (each for each in report(files)["findings"] if each["rule"] == rule)
    return any(each["charged"] and each["severity"] in ("high", "critical") for each in found)


@pytest.mark.parametrize(("rule", "unproven", "proven"), CASES)
def test_only_the_proven_twin_blocks_an_application(rule, unproven, proven):
    assert [blocks(rule, BULK | each) for each in (unproven, proven)] == [False, True]


@pytest.mark.parametrize("rule", TWINS)
def test_a_small_program_needs_no_grounds(rule):
    assert blocks(rule, TWINS[rule][0][0])


@pytest.mark.parametrize(("kind", "is_page"), [("TEXT_HTML", True), ("TEXT_PLAIN", False)])
def test_a_mapping_says_whether_it_returns_a_page(kind, is_page):
    text = f"""class Pages {{
  @GetMapping(value = "/a", produces = MediaType.{kind}_VALUE)
  String greet(@RequestParam String name) {{ return "<h1>" + name; }}
}}
"""
    assert blocks("html-injection", BULK | {"shop/Pages.java": text}) == is_page
