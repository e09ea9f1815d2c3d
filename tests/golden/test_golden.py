"""Whole reports, as they were when the scoring version was last raised.

After a change that is meant to alter one, raise `SCORING_VERSION`, run

    uv run pytest tests/golden --update-golden

and read the difference. A change that only moves code must leave every byte.
"""

import json
import shutil

import aigi_scorer
from aigi_analyzers.rules import RULES
from aigi_scorer._version import SCORING_VERSION
from samples import FIXTURES

GOLDEN = FIXTURES / "golden"
PROJECTS = [
    *FIXTURES.glob("projects/*/"),
    *FIXTURES.glob("coverage/languages/*/"),
    FIXTURES / "coverage" / "web",
]
RUNS = [*FIXTURES.glob("runs/*/"), FIXTURES.parent / "examples" / "orders"]
# These hold the versions, or are for the next layer alone.
UNSTABLE = ("tool", "checksum", "state")


def reports(run, folder):
    def copy(source):
        ignored = shutil.ignore_patterns("scores_*", "__pycache__")
        return shutil.copytree(source, folder / source.name, ignore=ignored).name

    for name in map(copy, PROJECTS):
        yield f"check-{name}.json", run("check", name, "--format", "json", "--no-cache").out
    yield "check-parity.txt", run("check", "parity", "--all", "--no-cache").out
    for name in map(copy, RUNS):
        for layer in sorted(path.stem[-3:] for path in (folder / name).glob("responses_*")):
            scores = run("layer", name, "--layer", layer, "--format", "json").json
            kept = {key: value for key, value in scores.items() if key not in UNSTABLE}
            yield f"layer-{name}-{layer}.json", json.dumps(kept, indent=2) + "\n"
        yield f"history-{name}.txt", run("history", name).out
    yield "examples.txt", "".join(examples())


def examples():
    """Every rule's bad and good code, with its scores and all of its findings."""
    requests = (
        {"id": f"{name} {number}", "files": {each.file_name: each.code}}
        for name in sorted(RULES)
        for number, each in enumerate(RULES[name].examples, 1)
    )
    for report in aigi_scorer.score_batch(requests):
        yield f"{report['id']}: {list(report['aggregate_scores'].values())}\n"
        for each in report["findings"]:
            yield "  {line}: {severity} {rule} ({points}): {message}\n".format(**each)


def test_reports_change_only_with_the_scoring_version(run, tmp_path, request):
    now = dict(reports(run, tmp_path))
    then = {path.name: path.read_text(encoding="utf-8") for path in GOLDEN.glob("*.*")}
    version = int((GOLDEN / "VERSION").read_text())
    if request.config.getoption("--update-golden"):
        changed = [name for name in now if then.get(name, now[name]) != now[name]]
        assert not changed or version < SCORING_VERSION, "raise SCORING_VERSION first"
        for name in then.keys() - now.keys():
            (GOLDEN / name).unlink()
        for name, text in (*now.items(), ("VERSION", f"{SCORING_VERSION}\n")):
            (GOLDEN / name).write_text(text, encoding="utf-8")
        return
    assert (version, now.keys()) == (SCORING_VERSION, then.keys())
    for name, text in now.items():
        assert text.splitlines() == then[name].splitlines(), name
