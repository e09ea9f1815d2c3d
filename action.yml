name: aigi-scorer
description: Score the code, annotate what is new, and write a step summary.
inputs:
  paths:
    description: Files or folders, one a line.
    default: .
  since:
    description: >-
      Report only what is new since this ref, which needs a checkout with fetch-depth 0. `event` is
      the base of the pull request, the push or the merge group. Leave it empty to gate all code.
    default: event
  baseline:
    description: A baseline file, whose findings are left out.
    default: ""
  fail-on:
    description: The least severity that fails the step, or never.
    default: high
  fail-under:
    description: Fail if the total or a file scores under this.
    default: ""
  fail-on-complexity:
    description: Also fail on a function over complexity_max.
    default: "false"
  reports:
    description: More reports, one FORMAT=FILE a line, such as sarif=found.sarif.
    default: ""
  typescript:
    description: Check TypeScript's types. Install the project's packages first, to check theirs too.
    default: "false"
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
        TYPESCRIPT: ${{ inputs.typescript }}
      # The job's own PATH is left alone, or its next `python` would be ours.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/aigi-scorer"
        PATH="$RUNNER_TEMP/aigi-scorer/bin:$RUNNER_TEMP/aigi-scorer/Scripts:$PATH"
        if [ "$TYPESCRIPT" = true ]; then extras="[typescript]"; else extras=""; fi
        python -I -m pip install --quiet "$GITHUB_ACTION_PATH$extras"
    - shell: bash
      # Inputs go through the environment, so that none is ever read as shell.
      env:
        PATHS: ${{ inputs.paths }}
        SINCE: ${{ inputs.since }}
        BASELINE: ${{ inputs.baseline }}
        FAIL_ON: ${{ inputs.fail-on }}
        FAIL_UNDER: ${{ inputs.fail-under }}
        FAIL_ON_COMPLEXITY: ${{ inputs.fail-on-complexity }}
        REPORTS: ${{ inputs.reports }}
      run: |
        # An earlier step may have run the pull request's code, which could forge a cache.
        words=(--no-cache --format github "--fail-on=$FAIL_ON")
        case $SINCE in
          "") ;;
          event) words+=(--since-event --base-settings) ;;
          *) words+=("--since=$SINCE" --base-settings) ;;
        esac
        if [ "$FAIL_ON_COMPLEXITY" = true ]; then words+=(--fail-on-complexity); fi
        if [ -n "$BASELINE" ]; then words+=("--baseline=$BASELINE"); fi
        if [ -n "$FAIL_UNDER" ]; then words+=("--fail-under=$FAIL_UNDER"); fi
        while read -r line; do if [ -n "$line" ]; then words+=("--report=$line"); fi; done <<< "$REPORTS"
        words+=(--)
        while read -r line; do if [ -n "$line" ]; then words+=("$line"); fi; done <<< "$PATHS"
        PATH="$RUNNER_TEMP/aigi-scorer/bin:$RUNNER_TEMP/aigi-scorer/Scripts:$PATH"
        aigi-scorer check "${words[@]}"
