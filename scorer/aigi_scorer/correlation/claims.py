"""What goes in: technologies, and the signals that speak for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from aigi_scorer._numbers import is_number

# Far above the cap of 100, and low enough that no sum overflows.
_HEAVIEST = 1e9

ARCHIVE = "web_archive"
JOB_POSTING = "job_posting"
WEB_WEIGHTS: Mapping[str, float] = {
    "http_header": 40,
    "meta_tag": 35,
    "cookie": 30,
    "javascript_global": 30,
    "dns": 25,
    "dom_attribute": 20,
    JOB_POSTING: 20,
    "url_path": 15,
    ARCHIVE: 15,
    "csp_domain": 10,
}


@dataclass(frozen=True)
class Signal:
    """One piece of evidence. Signals of one `type` are one source, however many there are.

    `source` says where it was seen. `weight` overrides its type's. `scope` is the part of the
    system that it speaks for (a host, a file); None is all of it. `time` is a step (a layer's
    number) or a day. `given` is the signal as a document had it, to be passed on untouched.
    """

    type: str
    value: str = ""
    source: str = ""
    weight: float | None = None
    scope: str | None = None
    time: int | date | None = None
    given: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)

    def to_dict(self) -> dict[str, Any]:
        if self.given is not None:
            return dict(self.given)
        time = self.time.isoformat() if isinstance(self.time, date) else self.time
        weight = self.weight if is_weight(self.weight) or self.weight is None else repr(self.weight)
        optional = {"weight": weight, "scope": self.scope, "time": time}
        return {
            "type": self.type,
            "value": self.value,
            "source": self.source,
            **{key: value for key, value in optional.items() if value is not None},
        }


@dataclass(frozen=True)
class Technology:
    """A claim that something is in use.

    Claims with one `subject` exclude each other, unless they share a `family`, as a framework and
    the library under it do. `group` is the heading that it is listed under. `problems` are faults
    found while reading it, and `extra` holds keys to pass on untouched.
    """

    name: str
    signals: tuple[Signal, ...] = ()
    category: str | None = None
    version: str | None = None
    subject: str | None = None
    family: str | None = None
    group: str = "other"
    problems: tuple[str, ...] = ()
    extra: Mapping[str, Any] = field(default_factory=dict)


def is_weight(weight: object) -> bool:
    return is_number(weight) and 0 <= weight <= _HEAVIEST
