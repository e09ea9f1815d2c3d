"""Each pair has the fault twice. Only in the second does the code show that it matters."""

import pytest

from aigi_analyzers.analysis import analyse, link
from aigi_analyzers.configuration import scan
from aigi_analyzers.configuration.secrets import secrets_in
from aigi_analyzers.linking import Member, Surroundings
from aigi_analyzers.source import Limits, Source
from samples import private_key
from security.test_applications import KEY

LANGUAGES = {"py": "python", "js": "javascript", "sh": "shell", "go": "go"}
WIPE = '#!/bin/bash\n{}\nplace="{}/cache"\nrm -rf $place\n'.format
EMPTY = '#!/bin/bash\n{}\nrm -rf "$STORE/"*\n'.format
GET = "import requests\n{}\ndef load(url):\n    {}return requests.get({}, verify=False)\n".format
ALWAYS_OFF = GET("", "", "url")
AGENT = 'import https from "node:https";\nexport const agent = (lax) => {}{};\n'.format
LAX = "new https.Agent({ rejectUnauthorized: false })"
DIGEST = "import hashlib\ndef {}(user, password):\n    {}\n".format
SHA = "hashlib.sha256(password.encode()).hexdigest()"
HELD = """import hashlib
class {}:
    def __init__(self, password):
        password = hashlib.md5(password).hexdigest()
        self.password = password
""".format
SUM = """package a
import "crypto/sha256"
func Enrol(user *User, password string) {{
	sum := sha256.Sum256([]byte(password))
	user.{} = sum
}}
""".format
WHO = """import jwt from "jsonwebtoken";
export const who = async (req) => {{
  const token = {};
  return jwt.decode(token).sub;
}};
{}""".format
SENT = "req.headers.authorization.slice(7)"
HAND_OUT = "export const about = (req, res) => res.json({{ key: process.env.{} }});\n".format
SETTING = f"import os, jwt\nSECRET_KEY = os.getenv('SECRET_KEY', '{KEY}')\n"
FALLBACK = (
    "import os\ndef start():\n    word = os.getenv('{}', 'quince4291')\n    {}(word)\n".format
)
SEAL = f"import kit from '{{}}';\nexport const seal = (a) => kit.{{}}(a, '{KEY}');\n".format
COMPOSE = f"services:\n  a:\n    image: a:1\n    environment:\n      JWT_SECRET: {KEY}\n"
ACCOUNT = '{{"type": "{}", "private_key": "{}"}}'.format
PEM = private_key().replace("\n", "\\n")

BY_TEXT = {
    "unguarded-delete": [
        *(("a.sh", WIPE("", each), WIPE("", "$(pwd)")) for each in ("$HOME", "$1", "$(date)")),
        ("a.sh", WIPE("", "$STORE"), WIPE("", '$(cd "$(dirname "$0")" && pwd)')),
        ("a.sh", WIPE('if [[ "$(pwd)" =~ " " ]]; then exit; fi', "$PWD"), WIPE("", "$PWD")),
        *(("a.sh", EMPTY(each), EMPTY("")) for each in ("STORE=$(locate a)", ". ./settings")),
        ("a.sh", "#!/bin/bash\nrm -rf /opt/*\n", "#!/bin/bash\nrm -rf /*\n"),
    ],
    "unverified-tls": [
        ("a.py", GET("", "if url.lax: ", "url"), ALWAYS_OFF),
        ("a.py", GET("CHECK_CERTIFICATES = read()", "", "url"), ALWAYS_OFF),
        ("a.py", GET("", "", "'https://10.0.0.4/a'"), GET("", "", "'https://kiln.org/a'")),
        (
            "a.py",
            GET("def insecure_session(): ...", "", "url"),
            GET("quiet(InsecureRequestWarning)", "", "url"),
        ),
        ("a.py", GET("import pytest\n@pytest.fixture", "", "url"), ALWAYS_OFF),
        ("a.js", AGENT("lax && ", LAX), AGENT("", LAX)),
        ("a.sh", *(f"curl -kO https://{each}/a\n" for each in ("192.168.1.9", "kiln.org"))),
    ],
    "weak-password-hash": [
        *(
            ("a.py", DIGEST("note", f"user.mark = {SHA}"), DIGEST(*each))
            for each in (
                ("enrol", f"user.password = {SHA}"),
                ("admit", f"made = {SHA}; return made == user.password_hash"),
                ("hash_password", f"return {SHA}"),
                ("enrol", f"db.execute('UPDATE users SET password = ?', ({SHA},))"),
                ("enrol", "h = hashlib.md5(); h.update(password); user.password = h.digest()"),
            )
        ),
        ("a.py", *(DIGEST("enrol", f"user.password = {SHA}{each}") for each in ("[:8]", ""))),
        ("a.py", HELD("Relay"), HELD("User")),
        ("a.go", SUM("Mark"), SUM("PasswordHash")),
    ],
    "unverified-token": [
        ("a.js", WHO("(await exchange(req.query.code)).id_token", ""), WHO(SENT, "")),
        ("a.js", WHO(SENT, "export const gate = (a, b) => jwt.verify(a, b);"), WHO(SENT, "")),
    ],
    "exposed-secret": [
        ("a.js", HAND_OUT("MAPS_API_KEY"), HAND_OUT(each))
        for each in ("OPENAI_API_KEY", "SESSION_SECRET")
    ],
    "hardcoded-secret": [
        ("a.py", SETTING, SETTING + "def seal(a):\n    return jwt.encode(a, SECRET_KEY)\n"),
        ("a.py", f"MAIL_HOST = 'kiln.org'\n{SETTING}", f"app.secret_key = '{KEY}'\n"),
        ("a.py", FALLBACK("DB_PASSWORD", "connect"), FALLBACK("ADMIN_PASSWORD", "enrol")),
        ("a.py", FALLBACK("PASSWORD", "connect"), FALLBACK("PASSWORD", "hash_password")),
        ("a.sh", *(f"mysql -h {each} -p{KEY}\n" for each in ("127.0.0.1", "db.kiln.org"))),
        (
            "a.sh",
            f"docker run -e SECRET_KEY={KEY} -e TO=a@kiln.org a\n",
            f"curl -u a:{KEY} https://kiln.org\n",
        ),
        ("a.js", SEAL("crypto", "createHmac"), SEAL("jsonwebtoken", "sign")),
        ("keys.json", ACCOUNT("tls", PEM), ACCOUNT("service_account", PEM)),
    ],
}
PAIRS = [(rule, *each) for rule, pairs in BY_TEXT.items() for each in pairs]


def is_evident(rule, path, text):
    source = Source(text, LANGUAGES.get(path.rpartition(".")[2], "text"), path)
    if source.language == "text":
        findings = scan(source, Limits()).findings
    else:
        members = [Member(source, *analyse([source], Limits()))]
        findings = link(members, Surroundings()).findings[0]
    (found,) = (each for each in findings if each.rule == rule and each.engine != "bandit")
    return found.is_evident


@pytest.mark.parametrize(("rule", "path", "doubtful", "plain"), PAIRS, ids=range(len(PAIRS)))
def test_the_code_gives_the_ground(rule, path, doubtful, plain):
    assert [is_evident(rule, path, each) for each in (doubtful, plain)] == [False, True]


@pytest.mark.parametrize(
    ("text", "aside", "deployed"),
    [
        (COMPOSE, "compose.yml", "compose.prod.yml"),
        (SETTING, "shop/settings.py", "shop/settings/production.py"),
        (f"JWT_SECRET = '{KEY}'\n", "shop/config_dev.py", "shop/config.py"),
        ("DB_PASSWORD=harbour2291\n", "config.ini", ".env"),
        (f"cookie_secret: {KEY}\n", "contrib/values.yaml", "chart/values.yaml"),
        (f"cookie_secret: {KEY}\n", "local-cluster/values.yaml", "cluster/values.yaml"),
    ],
    ids=range(6),
)
def test_the_place_of_a_secret_gives_the_ground(text, aside, deployed):
    found = [is_evident("hardcoded-secret", each, text) for each in (aside, deployed)]
    assert found == [False, True]


@pytest.mark.parametrize(
    ("stage", "ports", "is_live"),
    [
        ("staging", ["127.0.0.1:80:80"], False),
        ("staging", ["127.0.0.1:80:80", "443:443"], True),
        ("staging", [], True),
        ("prod", ["127.0.0.1:80:80"], True),
    ],
)
def test_a_staging_stack_on_the_loopback_is_not_deployed(stage, ports, is_live):
    text = COMPOSE + "    ports:\n" * bool(ports) + "".join(f"      - {e}\n" for e in ports)
    found = secrets_in(Source(text, "yaml", f"compose.{stage}.yml"))
    assert [each.is_evident for each in found] == [is_live]


def test_a_runners_folder_has_no_space():
    job = "runs-on: ubuntu-latest\n    steps:\n      - run: rm -rf $(pwd)/out"
    workflow = Source(f"on: push\njobs:\n  a:\n    {job}\n", "yaml", ".github/workflows/a.yml")
    found = (e for e in scan(workflow, Limits()).findings if e.rule == "unguarded-delete")
    assert [each.is_evident for each in found] == [False]
