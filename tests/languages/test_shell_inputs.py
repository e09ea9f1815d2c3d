"""How grave it is that a script runs text depends on who chose the text."""

import pytest

from samples import report

FETCH = "curl -s https://tools.example/a"


def severities(script):
    findings = report(f"#!/bin/bash\n{script}\n", "a.sh")["findings"]
    return {each["severity"] for each in findings if each["rule"].endswith("-injection")}


@pytest.mark.parametrize(
    "script",
    [
        'run() { eval "$@"; }; run "$@"',
        'retry() { eval "timeout 9 $1"; }',
        'retry() { sh -c "timeout 9 $1"; }; retry "$1"',
        'su app -c "$*"',
        'read -r name; eval "echo $name"',
        "psql -c \"SELECT id FROM users WHERE name = '$1'\"",
    ],
)
def test_its_own_user_could_run_anything_anyway(script):
    assert severities(script) == {"medium"}


@pytest.mark.parametrize(
    "script",
    [
        'eval "echo $1 $QUERY_STRING"',
        'sh -c "$SSH_ORIGINAL_COMMAND"',
        f'body=$({FETCH}); eval "echo $body"',
        f'{FETCH} | while read -r line; do eval "$line"; done',
        f'read -r line < <({FETCH}); eval "$line"',
    ],
)
def test_a_stranger_could_not(script):
    assert severities(script) == {"critical"}
