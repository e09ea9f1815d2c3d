"""A title, a comment or a branch's name is pasted into a pipeline's script."""

from aigi_analyzers.rules.rule import Rule

WORKFLOW_INJECTION = Rule(
    "workflow-injection",
    "security",
    "vulnerability_score input_validation",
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
