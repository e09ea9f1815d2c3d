"""A workflow that holds the repository's secrets checks out a pull request's own code."""

from aigi_analyzers.rules.rule import Rule

UNTRUSTED_CHECKOUT = Rule(
    "untrusted-checkout",
    "security",
    "vulnerability_score input_validation",
    "critical",
    fix="Build a fork's code under `pull_request`, which has no secrets.",
    cwe=829,
    docs="""A workflow that holds the repository's secrets checks out a pull request's own code.

    Anyone can open a pull request whose build script sends the secrets away. It is charged less
    where no build tool or script runs afterwards, where a condition limits who may start the job,
    or where a label or an environment asks for approval.

    Bad (.github/workflows/test.yml):
        on: pull_request_target
        jobs:
          test:
            runs-on: ubuntu-24.04
            steps:
              - uses: actions/checkout@v4
                with:
                  ref: ${{ github.event.pull_request.head.sha }}
              - run: npm test
    Good (.github/workflows/test.yml):
        on: pull_request
        jobs:
          test:
            runs-on: ubuntu-24.04
            steps:
              - uses: actions/checkout@v4
              - run: npm test
    """,
)
