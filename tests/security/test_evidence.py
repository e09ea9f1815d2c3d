"""Twins in an application: one lacks the evidence that the other has, and only that is charged."""

import pytest

from samples import made_up, private_key, token
from security.test_applications import BULK, KEY, is_charged

SETTING = f"SECRET_KEY = '{KEY}'\n"
MODULE = 'pub fn one() -> u8 {{ 1 }}\n{}\nmod inner {{\n    const {}: &str = "{}";\n}}\n'.format
COMPOSE = f"services:\n  a:\n    image: a:1\n    environment:\n      JWT_SECRET: {KEY}\n"
JOB = "on: push\njobs:\n  a:\n    runs-on: ubuntu-24.04\n    steps:\n      - {}\n".format
STARTS = JOB(f"run: docker run -e SECRET_KEY={KEY} shop")
ACTION = "uses: other/swap@main"
WORKFLOW = ".github/workflows/a.yml"
KIND = "PRIVATE KEY"
FALLBACK = "export const {} = process.env.FIRST ?? 'quince42';\n".format
ROUTE = """import express from "express";
import fs from "node:fs";
import mongoose from "mongoose";
const Note = mongoose.model("Note");
const app = express();
app.get("/a/:name", {1}async (req, res) => {{
  const {{ id, who }} = req.body;
  {0}
}});
""".format
FIND = "res.json(await Note.findOne({ _id: id }));"
RESET = FIND.replace("_id", "resetToken")
OWN = "res.json(await Note.findOne({ _id: id, owner: req.user.id }));"
READ = "res.json(fs.readFileSync('/srv/' + req.params.name));"
ADDRESS = "const to = new URL('https://a.io'); to.{} = id; await fetch(to.toString());".format
LINK = "res.send(`<a href='/b${{new URL(req.url, 'http://a').{}}}'>b</a>`);".format
ASK = "export const ask = (request: {}) => fetch(request.query.to);\n".format
RELAY = """from urllib.request import Request, urlopen
from flask import request
def relay():
    return urlopen(Request({}))
""".format
DECODE = """import jwt from "jsonwebtoken";
export class Account {{
  name(bearer) {{ return jwt.decode({}).sub; }}
}}
""".format
ONWARD = """from django.shortcuts import redirect
def done(request):
    return redirect(request.POST["{}"])
""".format
POSTS = """from fastapi import FastAPI, Form, Query
from fastapi.responses import RedirectResponse
app = FastAPI()
@app.post("/a")
def {}(to: str = {}()):
    return RedirectResponse(to)
""".format
SAVES = """from fastapi import FastAPI
from pymongo import MongoClient
app, db = FastAPI(), MongoClient().shop
@app.post("/a")
def save(notes: dict):
    for title, text in notes.items():
        db.notes.find_one({{"title": {}}})
""".format
ARM = """pub fn client(mode: Mode) -> reqwest::ClientBuilder {{
    let made = reqwest::Client::builder();
    match mode {{
        {} => made.danger_accept_invalid_certs(true),
        _ => made,
    }}
}}
""".format
RELAXES = """import requests
class Feed:
    def __init__(self, options):
        self.session = requests.Session()
        {}self.relax()
    def relax(self):
        self.session.verify = False
""".format
UNDER = """import express from "express";
import fs from "node:fs";
const app = express();
{} {{
  app.post("/a", (req, res) => res.json(fs.unlinkSync("/srv/" + req.body.file)));
}}
""".format
WRITE = "fs.writeFileSync({}, 'a');".format
REMOVES = """[Authorize({})]
public class FilesController : Controller {{
    [HttpPost]
    public void Remove([FromQuery] string name) {{ System.IO.File.Delete("/srv/" + name); }}
}}
""".format
DIAL = """package a
import "crypto/tls"
var Settings = &tls.Config{InsecureSkipVerify: true}
"""


def escaped_key(length):
    return f"-----BEGIN {KIND}-----\\nMII{made_up(1, length)}\\n-----END {KIND}-----"


BY_TEXT = {
    "hardcoded-secret": [
        *(
            ("src/lib.rs", MODULE(mark, name, value), MODULE("", name, value))
            for mark in ("#[cfg(test)]", '#[cfg(all(test, feature = "a"))]')
            for name, value in (("ADMIN_TOKEN", KEY), ("PEM", private_key()))
        ),
        ("shop/a.py", *(f"KEY = '{escaped_key(each)}'\n" for each in (60, 900))),
        ("shop/a.py", f"A = '{token()[:24]}{'abcdefgh' * 2}'\n", f"A = '{token()}'\n"),
        ("shop/settings.py", f"{SETTING}from .local_settings import *\n", SETTING),
        ("shop/settings.py", f"# For development.\n{SETTING}", f"# Signs cookies.\n{SETTING}"),
        ("a.sh", *(f'start "${{A:-{escaped_key(each)}}}"\n' for each in (60, 900))),
        ("shop/a.js", FALLBACK("initialPassword"), FALLBACK("adminPassword")),
        ("scripts/a.py", SETTING, f"URL = 'postgres://shop:{KEY}@db.kiln.org/shop'\n"),
    ],
    "unpinned-action": [
        (
            WORKFLOW,
            *(JOB(f"{ACTION}\n        if: github.repository == '{e}/a'") for e in ("other", "b")),
        ),
    ],
    "nosql-injection": [
        ("shop/a.js", ROUTE(doubtful, ""), ROUTE(plain, ""))
        for doubtful, plain in [
            (FIND.replace(": id", ": id.trim()"), FIND),
            (f"log(id.trim()); {FIND}", f"log(typeof id === 'string' ? id.trim() : id); {FIND}"),
            (OWN, OWN.replace("req.user.id", "String(who)")),
            (OWN, OWN.replace("_id", "resetToken")),
            (f"await requireAdmin(); {RESET}", f"await requireUser(); {RESET}"),
        ]
    ],
    "path-traversal": [
        ("shop/a.js", *(ROUTE(READ, f"normalise('{each}'), ") for each in ("name", "size")))
    ],
    "request-forgery": [
        ("shop/a.js", *(ROUTE(ADDRESS(each), "") for each in ("search", "host"))),
        ("shop/a.ts", ASK("SearchOrder"), ASK("Request")),
        ("shop/a.py", RELAY("'https://a.io', data=request.data"), RELAY("request.args['to']")),
        ("shop/a.py", RELAY("'https://a.io', request.data"), RELAY("url=request.args['to']")),
    ],
    "html-injection": [
        ("shop/a.js", *(ROUTE(LINK(each), "") for each in ("search", "searchParams.get('a')")))
    ],
    "open-redirect": [("shop/views.py", ONWARD("page"), ONWARD("next"))],
    "unverified-token": [("shop/a.js", DECODE("this.bearer"), DECODE("bearer"))],
}
TWINS = [(rule, *each) for rule, twins in BY_TEXT.items() for each in twins]
TWINS += [
    ("open-redirect", "shop/a.py", POSTS("like", "Form"), POSTS("like", "Query")),
    ("open-redirect", "shop/a.py", POSTS("like", "Form"), POSTS("login", "Form")),
    (
        "open-redirect",
        "shop/a.js",
        *(ROUTE(f"res.redirect(req.{e}.to);", "") for e in ("body", "query")),
    ),
    ("nosql-injection", "shop/a.py", SAVES("title"), SAVES("text")),
    ("unverified-tls", "src/lib.rs", ARM("Mode::Insecure"), ARM("Mode::Fast")),
    ("unverified-tls", "shop/a.py", RELAXES("if not options.check_ssl: "), RELAXES("")),
    *(
        ("path-traversal", "shop/a.js", UNDER(f"if ({each})"), UNDER("export function serve()"))
        for each in ("config.dev", "process.env.NODE_ENV !== 'production'")
    ),
    (
        "path-traversal",
        "shop/a.js",
        *(ROUTE(WRITE(e), "") for e in ("`/srv/${id}/a.txt`", "`/srv/${id}.txt`")),
    ),
    ("path-traversal", "shop/A.cs", REMOVES('Roles = "Admin"'), REMOVES('Roles = "Admin,User"')),
    (
        "path-traversal",
        "shop/A.cs",
        REMOVES('Policy = "ManageSettings"'),
        REMOVES('Policy = "Member"'),
    ),
]


@pytest.mark.parametrize(("rule", "path", "doubtful", "plain"), TWINS, ids=range(len(TWINS)))
def test_the_code_tells_the_twins_apart(rule, path, doubtful, plain):
    assert (is_charged(rule, {path: doubtful}), is_charged(rule, {path: plain})) == (False, True)


@pytest.mark.parametrize(
    ("text", "aside", "shipped"),
    [
        (COMPOSE, "docker/compose.yml", "docker/compose.prod.yml"),
        (STARTS, ".github/workflows/ci.yml", ".github/workflows/deploy.yml"),
        (SETTING, "scripts/start.py", "scripts/deploy.py"),
        (private_key(), "fake-certs/web.key", "certs/web.key"),
        (DIAL, "feed/mockclient/a.go", "feed/client/a.go"),
    ],
    ids=range(5),
)
def test_the_place_tells_the_twins_apart(run, write, text, aside, shipped):
    folder = write({**BULK, "shop/tls.py": "NAME = 'web.key'\n", aside: text})
    assert run("check").code == 0
    (folder / aside).unlink()
    write({shipped: text})
    assert run("check").code == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("README.md", "![CI](https://github.com/{}/shop/actions/workflows/a.yml/badge.svg)\n"),
        ("pyproject.toml", '[project.urls]\nRepository = "https://github.com/{}/shop"\n'),
    ],
)
def test_a_survey_spares_the_actions_of_the_projects_owner(run, write, path, text):
    def is_spared(owner):
        write({**BULK, WORKFLOW: JOB(ACTION), path: text.format(owner)})
        findings = run("check", "--format", "json").json["findings"]
        return not any(e["rule"] == "unpinned-action" and e["charged"] for e in findings)

    assert [is_spared("Other"), is_spared("kiln")] == [True, False]
