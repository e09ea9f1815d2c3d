"""A secret, an unchecked certificate or a fork's checkout blocks only where it is in force."""

import pytest

from security.test_applications import KEY, is_charged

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
TWINS = [
    ("unverified-tls", "shop/a.js", SOCKET("getPeerCertificate"), SOCKET("read")),
    ("unverified-tls", "shop/a.go", CLIENT("InsecureTransport"), CLIENT("Transport")),
    ("untrusted-checkout", WORKFLOW, JOB("true", "gh pr review -a"), JOB("true", "./build")),
    *(
        ("untrusted-checkout", WORKFLOW, JOB(each, "npm ci"), JOB("github.actor != 'a'", "npm ci"))
        for each in ("github.actor == 'a'", "github.event.pull_request.user.login == 'a'")
    ),
    ("hardcoded-secret", "shop/a.yml", f"# token: {KEY}\n", f"token: {KEY}\n"),
    ("hardcoded-secret", "shop/a.py", URL("db.example.org"), URL("db.kiln.org")),
    ("hardcoded-secret", "shop/a.py", URL("db.kiln.test"), URL("db.test.kiln.org")),
]


@pytest.mark.parametrize(("rule", "path", "meant", "faulty"), TWINS)
def test_only_the_faulty_twin_is_charged(rule, path, meant, faulty):
    assert (is_charged(rule, {path: meant}), is_charged(rule, {path: faulty})) == (False, True)


@pytest.mark.parametrize(
    ("text", "aside", "shipped"),
    [
        (SETTING, "out/server/keys.json", "shop/keys.json"),
        (f"SECRET_KEY = '{KEY}'\n", "demodesk/settings.py", "desk/settings.py"),
        (f"SECRET_KEY = '{KEY}'\n", "runtests.py", "run.py"),
    ],
)
def test_a_key_is_charged_where_it_is_shipped(text, aside, shipped):
    found = [is_charged("hardcoded-secret", {each: text}) for each in (aside, shipped)]
    assert found == [False, True]
