"""Faults of Dockerfiles, pipelines and data files. The package `configuration` finds them."""

from aigi_analyzers.rules.rule import Rule

_PRACTICE = "secure_coding_practices"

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
MISSING_REFERENCE = Rule(
    "missing-reference",
    "correctness",
    "api_contract",
    "high",
    fix="Define it, or correct the name.",
    docs="""A job, stage, service or volume is named that the file does not define.

    The tool refuses the file, or looks for an image of that name in a public registry.

    Bad (Dockerfile):
        FROM golang:1.23 AS compile
        FROM scratch
        COPY --from=builder /out/shop /shop
    Good (Dockerfile):
        FROM golang:1.23 AS builder
        FROM scratch
        COPY --from=builder /out/shop /shop
    Bad (.gitlab-ci.yml):
        check: {script: make check}
        ship: {script: make ship, needs: [test]}
    Good (.gitlab-ci.yml):
        check: {script: make check}
        ship: {script: make ship, needs: [check]}
    """,
)
DUPLICATE_KEY = Rule(
    "duplicate-key",
    "correctness",
    "logic_consistency",
    "medium",
    fix="Merge the two, or rename one.",
    docs="""A map in YAML or JSON has one key twice.

    Most readers drop the first value without a word. GitHub and Compose refuse the file.

    Bad (package.json):
        {"scripts": {"test": "vitest"}, "scripts": {"build": "tsc"}}
    Good (package.json):
        {"scripts": {"test": "vitest", "build": "tsc"}}
    """,
)
RUNS_AS_ROOT = Rule(
    "runs-as-root",
    "security",
    _PRACTICE,
    "medium",
    fix="Add a user with no special rights, and end the final stage with `USER` and its name.",
    cwe=250,
    docs="""A container's program runs as root.

    Whoever breaks into it can change the whole container, and is one flaw away from the host. Only
    the final stage counts, and servers that give up root by themselves are not charged.

    Bad (Dockerfile):
        FROM node:22-slim
        CMD ["node", "server.js"]
    Good (Dockerfile):
        FROM node:22-slim
        USER node
        CMD ["node", "server.js"]
    """,
)
UNPINNED_IMAGE = Rule(
    "unpinned-image",
    "security",
    _PRACTICE,
    "medium",
    fix="Name a version, and for certainty its digest too.",
    cwe=1357,
    docs="""An image has no tag, or one such as `latest` that moves with each release.

    What is built and run then changes with no change to the project, and with no review.

    Bad (Dockerfile):
        FROM python:latest
    Good (Dockerfile):
        FROM python:3.13-slim
    """,
)
UNPINNED_ACTION = Rule(
    "unpinned-action",
    "security",
    _PRACTICE,
    "medium",
    fix="Name the full hash of a commit, with the version in a comment.",
    cwe=829,
    docs="""An action is taken from a branch, or from a tag that another owner can move.

    Whoever can push there runs code with this repository's secrets. A tag is charged less than a
    branch, and GitHub's own actions may go by their tags.

    Bad (.github/workflows/test.yml):
        on: push
        jobs:
          test:
            runs-on: ubuntu-24.04
            steps: [{uses: acme/setup-tools@main}]
    Good (.github/workflows/test.yml):
        on: push
        jobs:
          test:
            runs-on: ubuntu-24.04
            steps: [{uses: acme/setup-tools@4f1c9a7be2d05863c1aa90d47e5b3f6208cd71e9}]
    """,
)
