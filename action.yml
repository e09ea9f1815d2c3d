name: aigi-scorer
description: Score the code, annotate what is new, and write a step summary.
inputs:
  paths:
    description: Files or folders, one a line.
    default: .
  since:
    description: Report only what is new since this ref. Needs a checkout with fetch-depth 0.
    default: ${{ github.event.pull_request.base.sha }}
  baseline:
    description: A baseline file, whose findings are left out.
    default: ""
  fail-on:
    description: The least severity that fails the step, or never.
    default: high
  fail-under:
    description: Fail if the total or a file scores under this.
    default: ""
  reports:
    description: More reports, one FORMAT=FILE a line, such as sarif=found.sarif.
    default: ""
runs:
  using: composite
  steps:
    - uses: actions/setup-python@v5
      id: python
      with:
        python-version: "3.12"
        update-environment: false
    - shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/aigi-scorer"
        echo "$RUNNER_TEMP/aigi-scorer/bin" >> "$GITHUB_PATH"
        "$RUNNER_TEMP/aigi-scorer/bin/pip" install --quiet "$GITHUB_ACTION_PATH"
    - shell: bash
      # Inputs go through the environment, so that none is ever read as shell.
      env:
        PATHS: ${{ inputs.paths }}
        SINCE: ${{ inputs.since }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
        FAIL_UNDER: ${{ inputs.fail-under }}
        REPORTS: ${{ inputs.reports }}
      run: |
        # An earlier step may have run the pull request's code, which could forge a cache.
        words=(--no-cache --format github "--fail-on=$FAIL_ON")
        if [ -n "$SINCE" ]; then words+=("--since=$SINCE" --base-settings); fi
        if [ -n "$BASELINE" ]; then words+=("--baseline=$BASELINE"); fi
        if [ -n "$FAIL_UNDER" ]; then words+=("--fail-under=$FAIL_UNDER"); fi
        while read -r line; do if [ -n "$line" ]; then words+=("--report=$line"); fi; done <<< "$REPORTS"
        words+=(--)
        while read -r line; do if [ -n "$line" ]; then words+=("$line"); fi; done <<< "$PATHS"
        aigi-scorer check "${words[@]}"
