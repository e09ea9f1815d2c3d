"""Python that works in an application does not block it, and its faulty twin does."""
# ruff: noqa: E501

MANIFEST = '[project]\nname = "shop"\nrequires-python = ">=3.10"\ndependencies = ["redis"]\n'
# Only the lines that end in `# !` may block.
FILES = {
    "shop/receivers.py": """\
from redis import route
class Pages:
    def __init__(self):
        self.title = "a"
    @route("/")
    def home(request):
        return request.cookie_jar
    def keep(record):
        return record.level_number
    @route("/task")
    def retried(self):
        return self.retry_count
    @route("/title")
    def heading(self):
        return self.titel  # !
    @property
    def size(self):
        return self.page_total  # !
    def inner(self):
        class Gate:
            def open(gate):
                return self.keep()
        return Gate
""",
    "shop/private.py": """\
from pathlib import Path
import unittest
class Folder:
    def __init__(self, path: Path):
        self.path = path
    def parts(self):
        return self.path._cparts
    def stem(self):
        return self.path.stemm  # !
class Checks(unittest.TestCase):
    def name(self):
        return self._subtest
""",
    "shop/versions.py": """\
import asyncio, inspect, time
try:
    from base64 import encodebytes
except ImportError:
    from base64 import encodestring as encodebytes
try:
    from time import perf_counter
except Exception:
    from time import clock as perf_counter
def tasks():
    try:
        return asyncio.all_tasks()
    except AttributeError:
        return asyncio.Task.all_tasks()
def parameters():
    return inspect.getargspec(encodebytes)
def wait(text):
    try:
        return int(text)
    except ValueError:
        return time.slepe(1)  # !
def decoded(text):
    try:
        text = str(text).decode()
    except AttributeError:
        pass
    try:
        time.sleep(1, 2)  # !
    except ValueError:
        pass
    return text
class Label:
    def __unicode__(self):
        return unicode(self)
    def __str__(self):
        return unicode(self)  # !
""",
    "shop/exports.py": """\
from redis import View
class Export(View):
    def rows(self):
        raise NotImplementedError
    def head(self):
        return [self]
    def get(self, request):
        return self.rows(request)
    def post(self, request):
        return self.head(request)  # !
class Key:
    def __init__(self, data=None):
        self.data = data
    @classmethod
    def load(cls, name):
        return cls(filename=name)
class Note:
    def __init__(self, data=None):
        self.data = data
    @classmethod
    def load(cls, name):
        return cls(filename=name)  # !
""",
    "shop/heirs.py": """\
import logging
from redis import Coloured
from shop.exports import Export, Key
class Orders(Export):
    def rows(self, request):
        return [request]
class FileKey(Key):
    def __init__(self, filename=None):
        super().__init__(filename)
class Plain(logging.Formatter):
    def __init__(self):
        super().__init__(colours=1)  # !
class Bright(Plain, Coloured):
    def __init__(self):
        super().__init__(colours=1)
class Console(logging.StreamHandler):
    def emit(self, record):
        print(self.formatter.format(record, True))
        self.handleError(record, loudly=True)  # !
""",
    "shop/objects.py": """\
import ast, logging, os, pstats, re, sys
from urllib.parse import urlparse
class Lazy:
    def __init__(self, text):
        self.text = text
    def __get__(self, instance, owner):
        return re.compile(self.text)
class Mail:
    FORM = Lazy("a")
    def fits(self, text):
        return self.FORM.match(text)
def owner():
    return urlparse(os.getenv("REPOSITORY")).path.lstrip("/")
def raw():
    return os.urandom(4).lstrip("/")  # !
def rows(path):
    return pstats.Stats(path).stats, ast.Call()
def shown(path):
    return pstats.Stats(path).print_all()  # !
logging.addLevelName(25, "NOTICE")
def tell():
    logging.getLogger().notice("a")
    logging.getLogger().announce("a")  # !
""",
    "shop/shell.py": """\
import sys
class Shell:
    def __init__(self):
        self.done = None
    def enter(self):
        done = self.done
        done()
        self.spawn()
        self.leave()  # !
    def changed(self, form):
        try:
            self.saved(form, True)
        except TypeError:
            self.saved(form)
        self.saved(form)  # !
    def saved(self, form, is_new):
        print(form, is_new)
    if sys.platform == "win32":
        def spawn(self):
            print(self)
    else:
        def spawn(self):
            print(self, 1)
def waited():
    result: int
    def work():
        nonlocal result
        result = 1
    work()
    return result
""",
    "shop/jobs/__init__.py": "from shop.jobs.orders import *\nfrom shop.jobs.users import *\n",
    "shop/jobs/orders.py": "__all__ = ['pick']\ndef pick(rows, first, last):\n    return rows[first:last]\n",
    "shop/jobs/users.py": "__all__ = ['send']\ndef pick(rows):\n    return rows[0]\ndef send(rows):\n    return pick(rows)\n",
    "shop/picks.py": "from shop.jobs import pick, send\nprint(pick([], 1, 2))\nprint(send([], 1))  # !\n",
    ".ci.settings.py": "MEDIA = os.path.join(BASE, 'media')\n",
    "shop/local.py": "CACHE = BASE + '/cache'\n",
    "shop/settings.py": "BASE = '.'\nwith open('shop/local.py') as file:\n    exec(file.read())\n",
    "etc/jupyter_config.py": "c = get_config()\nc.App.port = PORT  # !\n",
    "shop/limits.py": "MOST = LEAST + 1  # !\n",
    "shop/models/__init__.py": "class Order: ...\n",
    "tests/shop/models/test_order.py": "from shop.models import Order\nfrom shop.models import Bill  # !\n",
    "shop/contrib/__init__.py": "",
    "shop/contrib/teapot.py": "from teapot.kettle import Kettle\nprint(Kettle)\n",
    "shop/uses.py": "def use(a):\n    return a.stem(), a.load(), a.enter(), a.changed()\n",
    "shop/broken.py": "from shop.gone import thing  # !\nprint(thing)\n",
}
FILLER = {f"shop/part_{n}.py": f"SIZE = {n}\n" for n in range(30)}


def test_only_the_faulty_twins_block(run, write):
    write(FILES | FILLER | {"pyproject.toml": MANIFEST, "shop/__init__.py": ""})
    report = run("check", ".", "--format", "json").json
    blocking = (report["findings"][each] for each in report["gate"]["failing"])
    found = {(e["path"], e["line"]) for e in blocking if e["dimension"] == "correctness"}
    lines = ((name, *each) for name in FILES for each in enumerate(FILES[name].split("\n"), 1))
    assert found == {(name, number) for name, number, line in lines if line.endswith("# !")}
