"""A job, stage, service or volume is named that the file does not define."""

from aigi_analyzers.rules.rule import Rule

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
