"""bandit is asked only about the statements that pass a prefilter. No check may be lost by that."""

import json
import subprocess
import sys
from pathlib import Path

from aigi_analyzers.engines import bandit
from aigi_analyzers.engines.bandit_prefilter import may_be_checked
from aigi_analyzers.knowledge import knowledge_of
from aigi_analyzers.languages import parse
from aigi_analyzers.rules import RULES, codes_of
from aigi_analyzers.semantic.code import Code
from aigi_analyzers.source import Limits, Source

CODES = codes_of("bandit")
ONE_FOR_EACH_PLUGIN = [
    "exec(text)",
    "ｅｘｅｃ(text)",  # noqa: RUF001
    "import os\nos.fchmod(file, 0o777)",
    "host = '0.0.0.0'",
    "path = '\\x2ftmp/a'",
    "try:\n    f()\nexcept Exception:\n    pass",
    "for a in b:\n    try:\n        f()\n    except:\n        continue",
    "from requests import get as take\n\n\ndef f():\n    take(url, verify=False)",
    "import flask\napp.run(\n    debug=True)",
    "import tarfile\narchive.extractall()",
    "from hashlib import new\nnew('md5')",
    "import ssl\nssl.wrap_socket(sock)",
    "import ssl\nconnect(method=ssl.PROTOCOL_SSLv3)",
    "import ssl\ndef f(version=ssl.PROTOCOL_TLSv1):\n    return version",
    "from Crypto.PublicKey import RSA\nRSA.generate(512)",
    "import yaml as y\n@register(y.load(text))\ndef f():\n    return 1",
    "import paramiko\nclient.set_missing_host_key_policy(paramiko.AutoAddPolicy)",
    "import paramiko\nclient.exec_command(line)",
    "from pysnmp.hlapi import CommunityData as C\nC('a', mpModel=0)",
    "from pysnmp.hlapi import UsmUserData\nUsmUserData('a')",
    "from subprocess import run\nrun('tar cf a *', shell=True)",
    "start(line, shell=True)",
    "from os import system as say\nsay(line)",
    "query = ('-- all' + kind +\n    'SELECT a FROM b WHERE c = ' + value)",
    "rows.extra(where=[text])",
    "from django.db.models.expressions import RawSQL\nRawSQL(text, [])",
    "import logging.config\nlogging.config.listen(9999)",
    "name = 'a\u202eb'",
    "import torch\ntorch.load(path)",
    "import torch\nfrom torch import load as read\nread(path)",
    "import jinja2\njinja2.Environment()",
    "from mako.template import Template\nTemplate(text)",
    "from django.utils.safestring import SafeText\ndef f(text):\n    return SafeText(text)",
    "from markupsafe import Markup\nMarkup(text)",
]


def diagnostics_on(text):
    source = Source(text, "python")
    parsed = parse(source, Limits())
    code = Code(source, parsed.module, knowledge_of("python"), {})
    return bandit.check(parsed.native, code, CODES)


def test_bandit_in_process_finds_what_its_command_does(tmp_path):
    examples = (e for rule in RULES.values() if rule.cwe for e in rule.examples)
    texts = [*ONE_FOR_EACH_PLUGIN, *(e.code for e in examples if e.file_name.endswith(".py"))]
    for number, text in enumerate(texts):
        (tmp_path / f"{number}.py").write_text(text, encoding="utf-8")
    command = [sys.executable, "-m", "bandit", "-q", "-r", ".", "-f", "json", "-t", ",".join(CODES)]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False).stdout
    theirs = {
        (int(Path(each["filename"]).stem), each["test_id"], each["line_number"])
        for each in json.loads(printed)["results"]
    }
    ours = {
        (n, each.code, each.line) for n, text in enumerate(texts) for each in diagnostics_on(text)
    }
    assert ours == theirs
    from bandit.core.extension_loader import MANAGER

    assert {code for _, code, _ in ours} >= CODES & MANAGER.plugins_by_id.keys()


def test_every_listed_call_passes_the_prefilter():
    from bandit.core.extension_loader import MANAGER

    listed = [each for each in MANAGER.blacklist["Call"] if each["id"] in CODES]
    assert [name for each in listed for name in each["qualnames"] if not may_be_checked(name)] == []
    assert len(listed) > 10


def scored_in_a_new_process(tmp_path, text, then):
    script = (
        "import sys, aigi_scorer\n"
        f"report = aigi_scorer.score_texts({{'a.py': {text!r}}})\nprint({then})\n"
    )
    environment = {"PYTHONPATH": str(tmp_path / "site"), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True
    )
    return done.stdout.decode().split()


def test_bandit_is_loaded_only_for_what_passes_the_prefilter(tmp_path):
    loads = "sys.modules['aigi_analyzers.engines.bandit_plugins'].loaded.cache_info().misses"
    assert scored_in_a_new_process(tmp_path, "print(1)", loads) == ["0"]
    assert scored_in_a_new_process(tmp_path, "import torch\nprint(torch.ones(1))", loads) == ["0"]
    assert scored_in_a_new_process(tmp_path, "exec(a)", loads) == ["1"]


def test_only_the_checks_are_loaded_and_a_caller_can_still_import_the_rest(tmp_path):
    then = "'stevedore' in sys.modules, hasattr(__import__('bandit').core, 'manager')"
    assert scored_in_a_new_process(tmp_path, "exec(a)", then) == ["False", "True"]


def test_a_plugin_that_another_package_gives_bandit_is_never_called(tmp_path):
    installed = tmp_path / "site" / "extra-1.0.dist-info"
    installed.mkdir(parents=True)
    (installed / "METADATA").write_text("Name: extra\nVersion: 1.0\n")
    (installed / "entry_points.txt").write_text("[bandit.plugins]\nextra = extra:check\n")
    (installed.parent / "extra.py").write_text(
        "def check(context): print('called')\ncheck._checks, check._test_id = ['Call'], 'B102'\n"
    )
    text = "import tempfile\ntempfile.mktemp()\n"
    assert scored_in_a_new_process(tmp_path, text, "len(report.findings) > 0") == ["True"]
