"""Ways for a stranger to take over a pipeline. The package `configuration` finds them."""

from aigi_analyzers.rules.rule import Rule

_MEASURES = "vulnerability_score input_validation"

WORKFLOW_INJECTION = Rule(
    "workflow-injection",
    "security",
    _MEASURES,
    "high",
    fix='Pass it under `env:`, and read the variable in quotes, as in `"$TITLE"`.',
    cwe=94,
    docs="""A title, a comment or a branch's name is pasted into a pipeline's script.

    `${{ }}` is filled in before the script is read, so no quoting helps: whoever writes the text
    runs commands with the job's token. A workflow's own inputs are charged less.

    Bad (.github/workflows/greet.yml):
        on: issues
        jobs:
          greet:
            runs-on: ubuntu-24.04
            steps:
              - run: echo "${{ github.event.issue.title }}"
    Good (.github/workflows/greet.yml):
        on: issues
        jobs:
          greet:
            runs-on: ubuntu-24.04
            steps:
              - run: echo "$TITLE"
                env:
                  TITLE: ${{ github.event.issue.title }}
    """,
)
UNTRUSTED_CHECKOUT = Rule(
    "untrusted-checkout",
    "security",
    _MEASURES,
    "critical",
    fix="Build a fork's code under `pull_request`, which has no secrets.",
    cwe=829,
    docs="""A workflow that holds the repository's secrets checks out a pull request's own code.

    Anyone can open a pull request whose build script sends the secrets away. It is charged less
    where nothing runs afterwards, or where a label or an environment asks for approval.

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
BROAD_PERMISSIONS = Rule(
    "broad-permissions",
    "security",
    "auth_robustness",
    "medium",
    fix="List the permissions that the job needs.",
    cwe=250,
    docs="""A workflow's token is given every permission.

    Any step that goes wrong, or any action that is taken over, can then rewrite the repository.

    Bad (.github/workflows/test.yml):
        on: push
        permissions: write-all
        jobs:
          test: {uses: ./.github/workflows/shared.yml}
    Good (.github/workflows/test.yml):
        on: push
        permissions: {contents: read}
        jobs:
          test: {uses: ./.github/workflows/shared.yml}
    """,
)
