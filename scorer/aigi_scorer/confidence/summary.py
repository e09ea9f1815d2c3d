"""Results, for people."""

from aigi_scorer._printing import as_text, counted, section
from aigi_scorer.confidence.calibration import FEWEST_OUTCOMES
from aigi_scorer.confidence.history import Standing
from aigi_scorer.confidence.rating import Rating


def summarise(rating: Rating, label: str = "") -> str:
    """The verdict, the factors behind it and what to improve, ending in a newline."""
    low, high = rating.interval
    curve = rating.metadata["calibration"]["curve"]
    fitted = f", calibrated on {counted(curve['samples'], 'outcome')}" if curve else ""
    lines = [
        f"{label}{': ' if label else ''}{rating.action.capitalize()}: confidence"
        f" {rating.calibrated:.3f} ({low:.2f} to {high:.2f}); raw {rating.raw:.3f}"
        f" with {rating.metadata['task_type']} weights{fitted}",
        "  factor        score  weight  contribution",
        *(
            f"  {name:12}  {factor.score:5.2f}  {factor.weight:6.2f}  {factor.contribution:11.1f}%"
            for name, factor in rating.factors.items()
        ),
        *section("Adjusted", list(rating.overrides.values())),
        *section("Flags", [f"{f.name.replace('_', ' ')}: {f.message}" for f in rating.flags]),
        *section("To improve", [f"{weak.factor}: {weak.suggestion}" for weak in rating.weakest]),
    ]
    checks = rating.failure_modes
    if skipped := [name for name in checks if checks[name].status == "not evaluated"]:
        lines.append(f"Not evaluated: {', '.join(skipped).replace('_', ' ')}")
    return as_text(lines)


def standing_text(standing: Standing) -> str:
    right = "" if standing.accuracy is None else f", {standing.accuracy:.0%} right"
    lines = [f"{standing.task}: {counted(standing.outcomes, 'outcome')}{right}"]
    if curve := standing.curve:
        error = curve.held_out_error
        check = "unknown, with under 5 groups" if error is None else f"{error:.3f}"
        inputs = ", ".join([*curve.slopes, *(["model"] if curve.model_shifts else [])])
        lines.append(f"  fitted to {curve.samples} ({inputs}); held-out calibration error {check}")
    elif standing.outcomes < FEWEST_OUTCOMES:
        lines.append(f"  not fitted: that takes {FEWEST_OUTCOMES} outcomes")
    else:
        lines.append("  not fitted: use --fit")
    return as_text([*lines, f"  drift {standing.drift.status}: {standing.drift.detail}"])
