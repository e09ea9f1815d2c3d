"""Secrets in data blocks and configuration files. Every value is made up."""

import json

import pytest

from samples import CLEAN, block, report, rules

VALUE = "fern-Gate-7731"
LEAKS = {
    "app.yml": f"db:\n  password: {VALUE}\n",
    "app.json": f'{{\n  "apiKey": "{VALUE}"\n}}\n',
    "app.toml": f'[db]\npassword = "{VALUE}"\n',
    "app.xml": f"<db>\n<password>{VALUE}</password>\n</db>\n",
    ".env": f"PORT=1\nDATABASE_URL=postgres://shop:{VALUE}@db/shop\n",
    "Dockerfile": f"FROM scratch\nENV JWT_SECRET={VALUE}\n",
    "run.sh": f"set -e\nexport API_TOKEN='{VALUE}'\n",
}


@pytest.mark.parametrize("name", LEAKS)
def test_a_secret_in_a_tree_fails_the_gate_and_is_not_repeated(name, run, write):
    write({name: LEAKS[name], "a.js": "export const a = 1;\n"})
    outcome = run("check", "--format", "json")
    (finding,) = (each for each in outcome.json["findings"] if each["dimension"] == "security")
    assert (outcome.code, finding["path"], finding["line"]) == (1, name, 2)
    assert VALUE not in outcome.out


@pytest.mark.parametrize(
    "value", ["${DB_PASSWORD}", "<password>", "your-password-1", "changeme", '""', "Passwort"]
)
def test_clean_data_is_nothing_to_score(value):
    document = report(block(f"password: {value}\n", tag="yaml"), "a.md")
    assert document["status"] == "nothing_to_score"
    assert [each["skipped"] for each in document["sources"]] == ["data (yaml), not code"]


def test_an_ignored_file_is_not_searched(run, write):
    write({".env": LEAKS[".env"], ".gitignore": ".env\n", "a.js": "export const a = 1;\n"})
    assert run("check").code == 0


def test_a_secret_in_a_block_blocks_until_the_block_is_sent_without_it(layer):
    leak = LEAKS["app.yml"] + "  host: localhost\n  user: shop\n"
    first = layer(block(CLEAN, "a.py") + block(leak, "app.yml", "yaml"))
    assert (first["reason"], rules(first)) == ("blocked", ["hardcoded-secret"])
    assert VALUE not in json.dumps(first)
    assert rules(layer(block(CLEAN, "a.py"))) == ["hardcoded-secret"]
    fixed = block(leak.replace(VALUE, "${DB_PASSWORD}"), "app.yml", "yaml")
    assert rules(layer(block(CLEAN, "a.py") + fixed)) == []


def test_a_secret_in_a_file_blocks_until_it_is_taken_out(layer):
    assert layer(files={"a.py": CLEAN, "app.yml": LEAKS["app.yml"]})["reason"] == "blocked"
    assert rules(layer(files={"app.yml": "db:\n  password: ${DB_PASSWORD}\n"})) == []
