"""A Dockerfile, pipeline or Compose file says something that its tool refuses."""

from aigi_analyzers.rules.rule import Rule

INVALID_CONFIGURATION = Rule(
    "invalid-configuration",
    "correctness",
    "api_contract",
    "high",
    fix="Correct the line as the message says.",
    docs="""A Dockerfile, pipeline or Compose file says something that its tool refuses.

    The build or the run stops before it has done anything. An excerpt is not charged for what it
    leaves out.

    Bad (Dockerfile):
        FROM alpine:3.20
        WORKDIRECTORY /app
    Good (Dockerfile):
        FROM alpine:3.20
        WORKDIR /app
    Bad (.github/workflows/test.yml):
        on: push
        jobs:
          test:
            steps: [{run: make test}]
    Good (.github/workflows/test.yml):
        on: push
        jobs:
          test:
            runs-on: ubuntu-24.04
            steps: [{run: make test}]
    """,
)
