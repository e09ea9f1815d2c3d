"""An output to rate, and how its kind of input becomes factors."""

from dataclasses import asdict, dataclass, field, replace

from aigi_scorer.confidence.factors import CodeEvidence, Factors, Facts, code_factors, require_share
from aigi_scorer.confidence.weights import DEFAULT_TASK_TYPE, TASK_WEIGHTS
from aigi_scorer.errors import ScorerError


@dataclass(frozen=True)
class Output:
    """What to rate: `content` is five factors, a text, or evidence about code.

    `task_type` picks the weights. `task` names the history that it belongs to, by default its
    type. `model` is its author and `stated` the author's own confidence: only a fitted
    calibration uses them. `context` describes its circumstances, and `justification` defends a
    score near a threshold. `id` lets an outcome refer to it later.
    """

    content: Factors | str | CodeEvidence
    task_type: str | None = None
    facts: Facts = field(default_factory=Facts)
    task: str | None = None
    stated: float | None = None
    context: str | None = None
    justification: str | None = None
    id: str | None = None
    model: str | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.content, Factors | str | CodeEvidence):
            kind = type(self.content).__name__
            raise ScorerError(f"expected Factors, a text or CodeEvidence to rate, got {kind}")
        if isinstance(self.content, str) and not self.content.strip():
            raise ScorerError("the text is empty: there is nothing to rate")
        if self.stated is not None:
            require_share(self.stated, "stated")

    @property
    def origin(self) -> str:
        if isinstance(self.content, Factors):
            return "caller"
        return "prose" if isinstance(self.content, str) else "code"

    @property
    def named_type(self) -> str:
        default = "code" if self.origin == "code" else DEFAULT_TASK_TYPE
        return (self.task_type or "").strip().lower() or default

    @property
    def weighed_as(self) -> str:
        return self.named_type if self.named_type in TASK_WEIGHTS else DEFAULT_TASK_TYPE

    @property
    def task_name(self) -> str:
        return self.task or self.named_type

    def derive(self) -> tuple[Factors, Facts]:
        """The factors, and the facts that apply. The caller's facts beat those read from prose."""
        if isinstance(self.content, Factors):
            return self.content, self.facts
        if isinstance(self.content, CodeEvidence):
            # Code cites nothing, and must gain nothing from hedging in its comments.
            facts = replace(self.facts, states_uncertainty=None, sources_cited=None)
            return code_factors(self.content), facts
        # Its patterns take longer to compile than the rest of the package takes to import.
        from aigi_scorer.confidence.prose import read_prose

        factors, facts = read_prose(self.content)
        known = {name: value for name, value in asdict(self.facts).items() if value is not None}
        return factors, replace(facts, **known)

    def fingerprint(self) -> str:
        """Equal for equal content, however a text is wrapped."""
        from hashlib import sha256

        content = self.content
        words = (
            content.split() if isinstance(content, str) else map(float, asdict(content).values())
        )
        return sha256(ascii(list(words)).encode()).hexdigest()[:16]

    def circumstances(self) -> str:
        facts = [f"{name}={v}" for name, v in asdict(self.facts).items() if v is not None]
        parts = dict.fromkeys([self.task_name, self.weighed_as, self.model, self.context, *facts])
        return ", ".join(filter(None, parts))
