"""A random number is a credential only where the code treats it as one."""

import pytest

from samples import report, rules

GAMES = {
    "a.py": """\
import random
def play(guess):
    secret = random.randint(1, 100)
    return guess OPERATOR secret
""",
    "a.js": """\
export function play(guess) {
  const secret = Math.floor(Math.random() * 100) + 1;
  return guess OPERATOR secret;
}
""",
    "a.c": """\
int play(int guess) {
    int secret = rand() % 100 + 1;
    return guess OPERATOR secret;
}
""",
}


@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize(("operator", "is_charged"), [("<", False), ("==", True)])
def test_a_secret_that_is_compared_by_size_is_no_credential(name, operator, is_charged):
    document = report(GAMES[name].replace("OPERATOR", operator), name)
    assert ("guessable-token" in rules(document)) is is_charged
