"""A path, an address or a redirect is charged in an application only if nothing looked into it."""

import pytest

from samples import report
from security.test_applications import BULK, is_charged, route

SINKS = {
    "path-traversal": "os.remove('/srv/' + {})",
    "request-forgery": "show(requests.get({}, timeout=3).text)",
    "open-redirect": "redirect({})",
}
LOOKED_INTO = [
    "if not any(each.fits(to) for each in RULES):\n    abort(400)",
    "host = parse(to).host\nif host.endswith(SITE):\n    abort(400)",
    "row = JOBS.lookup(to)\nif row is None:\n    abort(404)",
    "if to.count('.') > 1:\n    to = 'home'",
    "get_object_or_404(Job, name=to)",
    "def admit(given):\n    if given[:1] < 'a':\n        raise ValueError\nadmit(to)",
    "to = to.replace(':', '-')",
    "to = to.split('/')[-1]",
    "if not current_user.is_admin:\n    abort(403)",
    "if request.headers['key'] != os.environ['INTERNAL_KEY']:\n    abort(401)",
]
PASSED_OVER = [
    "print(to)",
    "if not to or len(to) > 200 or not isinstance(to, str):\n    abort(400)",
    "if to is None or to == '' or not to.strip():\n    abort(400)",
    "if not RULES.fits(request.args['other']):\n    abort(400)",
    "if request.method != 'POST' or 'to' not in request.args:\n    abort(400)",
    "if not current_user.is_authenticated:\n    abort(401)",
    "if to.startswith('/'):\n    to = to[1:]",
]


@pytest.mark.parametrize("between", LOOKED_INTO + PASSED_OVER)
def test_only_a_value_that_was_passed_over_is_charged(between):
    uses = "\n".join(each.format("to") for each in SINKS.values())
    text = "import requests\n" + route(f"to = request.args['to']\n{between}\n{uses}")
    found = report({**BULK, "shop/web.py": text})["findings"]
    charged = {each["rule"] for each in found if each["charged"]} & SINKS.keys()
    assert charged == (set(SINKS) if between in PASSED_OVER else set())


VIEW = """import os
from django.urls import path, re_path
def drop(request, name):
    os.remove('/srv/' + name)
urlpatterns = [{}, drop)]
""".format
UPLOAD = """def keep(upload):
    open('/srv/' + upload.filename, 'wb')
""" + route("upload = request.files['a']\nvalidate(upload.FIELD)\nkeep(upload)")
MODEL = """from fastapi import FastAPI
app = FastAPI()
class Note(BaseModel):
    title: Annotated[str, {}]
@app.post('/a')
def a(note: Note):
    open('/srv/' + note.title, 'w')
""".format
SPRING = """class Files {{
  @GetMapping("/a/{{name}}")
  void drop(@{0} String {1}) {{ new java.io.FileOutputStream("/srv/" + {1}); }}
}}
""".format
EXPRESS = """import fs from "node:fs";
export const drop = (req, res) => {{
  const {{ name, kind }} = req.params;
  const file = "/srv/" + name;
  if (typeof name !== "string" || !KINDS.some((each) => fits(each, {}))) return res.end();
  fs.unlinkSync(file);
}};
""".format


FORM = """package shop
import ("net/http"; "os")
func Drop(w http.ResponseWriter, r *http.Request) {{
	if r.FormValue("{}") < "a" {{ return }}
	os.Remove("/srv/" + r.FormValue("name"))
}}
""".format


def opening(mode):
    return route(f"open('/srv/' + request.args['a'] + '.txt', '{mode}')")


@pytest.mark.parametrize(
    ("name", "narrow", "free"),
    [
        ("a.py", VIEW("path('<str:name>'"), VIEW("path('<path:name>'")),
        ("a.py", VIEW(r"re_path(r'^(?P<name>[\w-]+)$'"), VIEW("re_path('^(?P<name>.+)$'")),
        ("a.py", UPLOAD.replace("FIELD", "filename"), UPLOAD.replace("FIELD", "mimetype")),
        ("a.py", MODEL("AfterValidator(plain)"), MODEL("Field(max_length=90)")),
        ("a.py", opening("r"), opening("w")),
        ("a.py", *(route(f"os.{e}('/srv/' + request.args['a'])") for e in ("makedirs", "remove"))),
        ("Files.java", SPRING("PathVariable", "name"), SPRING("RequestParam", "other")),
        ("a.go", FORM("name"), FORM("kind")),
        ("a.js", EXPRESS("name"), EXPRESS("kind")),
    ],
)
def test_only_a_free_choice_of_path_is_charged(name, narrow, free):
    found = [is_charged("path-traversal", {f"shop/{name}": each}) for each in (narrow, free)]
    assert found == [False, True]
