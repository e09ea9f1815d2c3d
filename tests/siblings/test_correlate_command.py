import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from aigi_scorer.correlation import correlate_document

KEYS = "name signals type value source weight scope time version category subject family".split()
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["dns", "Vue", ""]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=8,
)
RAGGED = st.dictionaries(st.sampled_from(KEYS), ANY_JSON, max_size=3)


def seen(name, kind="http_header", source="https://shop.test", **more):
    return {"name": name, "signals": [{"type": kind, "value": name, "source": source, **more}]}


@pytest.fixture
def correlate(run):
    def correlate(entries, *words, form="json"):
        document = {"company": "Shop", "inferred_technologies": {"web": entries, "devops": []}}
        return run("correlate", "-", "--format", form, *words, stdin=json.dumps(document))

    return correlate


def test_the_result(correlate):
    entry = {**seen("React", "javascript_global", note="kept"), "licence": "MIT"}
    entry["signals"].append({"source_type": "DOM attribute", "weight": 25})
    result = correlate([entry, seen("Redis", "job_posting")]).json
    react = result["correlated_technologies"]["web"][0]
    assert (result["phase"], result["company"], result["conflicts_detected"]) == (4, "Shop", [])
    assert result["correlated_technologies"]["devops"] == []
    assert (react["confidence"], react["confidence_score"]) == ("Medium", 60.5)
    assert react["confidence_breakdown"] == {
        "base_score": 55,
        "source_diversity_bonus": 1.1,
        "conflict_penalty": 0,
        "final_score": 60.5,
    }
    assert (react["signals"], react["licence"]) == (entry["signals"], "MIT")
    assert react["sources"] == ["javascript_global", "dom_attribute"]
    (low,) = result["low_confidence_items"]
    assert (low["technology"], low["confidence_score"]) == ("Redis", 20)
    assert "single job posting" in low["reason"]


@pytest.mark.parametrize(
    ("entries", "expected"),
    [
        (
            [seen("Drupal", source="news.shop.test"), seen("Vue", source="https://shop.test/a")],
            [("subdomain_differentiation", None)],
        ),
        (
            [seen("Ember", "web_archive", "https://archive.test/1/https://shop.test"), seen("Vue")],
            [("temporal_context", "Vue")],
        ),
        (
            [seen("Caddy", date="5 Mar 2021"), seen("nginx", timestamp=1700000000000)],
            [("temporal_context", "nginx")],
        ),
        (
            [seen("Ruby", "job_posting", "https://jobs.test"), seen("Go", "csp_domain")],
            [("signal_strength_hierarchy", "Go")],
        ),
        ([seen("Caddy"), seen("nginx", source="www.shop.test")], [("unresolvable", None)]),
        ([seen("React"), seen("Next.js"), seen("Redis"), seen("MySQL")], []),
    ],
)
def test_conflicts_and_the_gate(correlate, entries, expected):
    outcome = correlate(entries, "--gate")
    assert [(c["resolution"], c["primary"]) for c in outcome.json["conflicts_detected"]] == expected
    assert outcome.code == (1 if expected == [("unresolvable", None)] else 0)


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("Redis", "Redis (web): it has no signals"),
        ({"signals": []}, "entry 1 of web (web): it has no name"),
        (7, "expected an object, not 7"),
        (seen("Redis", weight=float("nan")), "signal 1 is not counted: its weight must be"),
        (seen("Redis", weight=-5), "signal 1 is not counted: its weight must be"),
        (seen("Redis", "rumour"), "its type, rumour, has no default"),
        (seen("Redis", date="01/02/2024"), "write it as YYYY-MM-DD"),
    ],
)
def test_a_faulty_entry_passes_through_as_low(correlate, entry, problem):
    outcome = correlate([entry, seen("Vue", weight=90)])
    levels = [item["confidence"] for item in outcome.json["correlated_technologies"]["web"]]
    assert (outcome.code, levels) == (0, ["Low", "High"])
    assert problem in outcome.json["problems"][0]


@given(RAGGED, RAGGED)
def test_no_entry_is_too_ragged_to_keep(entry, signal):
    entries = [{"name": "Ember", "signals": [{"type": "dns", **signal}], **entry}, seen("Svelte")]
    result = correlate_document({"inferred_technologies": {"web": entries}}).to_dict()
    written = json.loads(json.dumps(result, allow_nan=False))
    assert len(written["correlated_technologies"]["web"]) == 2


def test_the_text(correlate):
    text = correlate([seen("Caddy"), seen("nginx")], form="text").out
    assert text.startswith("Technologies of Shop\nweb:\n  Caddy: Low, 28\n")
    assert "REVIEW: web server" in text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("```json\n{\n```", "not valid JSON at line"),
        ("[]", "expected an object"),
        ('{"company": "Shop"}', "no inferred_technologies"),
        ('{"inferred_technologies": {}, "weights": {"dns": -1}}', "the weight of dns"),
    ],
)
def test_an_unusable_document(run, text, cause):
    outcome = run("correlate", "-", stdin=text)
    assert outcome.code == 2
    assert cause in outcome.err
