"""Where a claim stands, and the one way in which that is put into words."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from kwiki.corpus.pages import Page
from kwiki.evidence.stats import Estimate
from kwiki.model.claim import (
    HOST_COST,
    Bound,
    Caught,
    Claim,
    Compiled,
    Computed,
    ErrorBound,
    Fraction,
    Reported,
    Speedup,
)
from kwiki.model.evidence import GpuRecord

Status = Literal[
    "failed",
    "stale",
    "unmeasured",
    "inconclusive",
    "emulated",
    "reported",
    "computed",
    "compiled",
    "measured",
]
PROVEN: tuple[Status, ...] = ("measured", "compiled", "computed")
BROKEN: tuple[Status, ...] = ("failed", "stale")
OUTSIDE = "outside the claim"


def covers(claim: Claim, record: GpuRecord) -> bool:
    """Whether this GPU has a say in the claim's status."""
    model, architecture = record.gpu.model, record.gpu.architecture
    is_named = model in (claim.gpus or [model])
    return is_named and architecture in (claim.architectures or [architecture])


@dataclass(frozen=True)
class Result:
    """What one record says. `gpu` is a GPU model, or None for compilers, CPUs and sources."""

    status: Status
    gpu: str | None = None
    estimate: Estimate | None = None
    target: str | None = None
    date: str | None = None
    detail: str = ""
    conditions: tuple[str, ...] = ()
    """Where the timing was not the usual cold burst: `warm`, `sustained`."""
    is_outside: bool = False
    """The claim does not cover this GPU, so its `status` counts for nothing."""
    model: str | None = None
    """Names the software model that it ran under. It then has no `gpu`."""

    @property
    def place(self) -> str | None:
        return self.model or (self.gpu.upper() if self.gpu else self.target)

    @property
    def qualifiers(self) -> str:
        """What must stand beside the figure, such as `H100, warm L2, outside the claim`."""
        scope = OUTSIDE if self.is_outside else None
        return ", ".join(filter(None, [self.place, *self.conditions, scope]))

    def as_json(self) -> dict[str, Any]:
        numbers = vars(self.estimate) if self.estimate else dict.fromkeys(("value", "low", "high"))
        status = "outside" if self.is_outside else self.status
        rest = {"status": status, "target": self.target, "date": self.date}
        return {"gpu": self.gpu, **numbers, **rest, "detail": self.detail}


@dataclass(frozen=True)
class Verdict:
    claim: Claim
    page: Page
    status: Status
    results: list[Result] = field(default_factory=list)
    unmeasured_on: list[str] = field(default_factory=list)
    """Architectures that the claim covers, and that no GPU has run it on."""
    detail: str = ""
    outside: list[Result] = field(default_factory=list)
    """From GPUs that the claim leaves out. They are shown wherever `results` are."""
    no_value_on: list[str] = field(default_factory=list)
    """GPUs with a record of the snippet that is stale, or lacks one of the claim's variants."""
    is_about_model: bool = False
    """Its status rests on a run under the model, or on the lack of one."""

    @property
    def shown_results(self) -> list[Result]:
        return [*self.results, *self.outside]

    @property
    def gaps_text(self) -> str:
        """Where the claim has yet to run: the GPUs that it names, or else its architectures."""
        ran_on = {result.gpu for result in self.results}
        named = [model.upper() for model in self.claim.gpus if model not in ran_on]
        return ", ".join(named if self.claim.gpus and self.claim.needs_gpu else self.unmeasured_on)

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.claim.id,
            "page": self.page.id,
            "snippet": self.claim.snippet,
            "status": self.status,
            "results": [result.as_json() for result in self.results],
            "outside": [result.as_json() for result in self.outside],
            "kind": self.claim.kind_name,
            "text": self.claim.text,
            "bound": self.bound_text,
            "unmeasured_on": self.unmeasured_on,
            "detail": self.detail,
        }

    @property
    def command(self) -> str | None:
        """What reproduces it."""
        flags = "--all --emulate" if self.is_about_model else "--all"
        return f"kwiki verify {self.claim.snippet} {flags}" if self.claim.snippet else None

    @property
    def bound_text(self) -> str:
        kind, parts = self.claim.kind, []
        if isinstance(kind, Compiled):
            parts += [f"has {pattern}" for pattern in kind.has]
            parts += [f"lacks {pattern}" for pattern in kind.lacks]
            parts += [f"note {kind.note}"] if kind.note else []
            parts += ["rejected"] if kind.rejects else []
        if isinstance(kind, Bound) and kind.limits != (None, None):
            scale, unit = (100, "%") if isinstance(kind, Fraction) else (1, "")
            lowest, highest = (n if n is None else f"{n * scale:.10g}{unit}" for n in kind.limits)
            if lowest and highest:
                limit = f"= {lowest}" if lowest == highest else f"{lowest} to {highest}"
            else:
                limit = f">= {lowest}" if lowest else f"<= {highest}"
            subject = (kind.metric or kind.count) if isinstance(kind, Compiled) else ""
            parts.append(f"{subject} {limit}".strip() + ("x" if isinstance(kind, Speedup) else ""))
        return "caught" if isinstance(kind, Caught) else ", ".join(parts)

    def number_text(self, value: float, is_rounded: bool = False) -> str:
        """`is_rounded` keeps it to three significant digits, as a sentence wants."""
        match self.claim.kind:
            case Speedup() | ErrorBound(over=str()) | ErrorBound(metric="vendor_ratio"):
                return f"{format_ratio(value, is_rounded)}x"
            case ErrorBound(metric=metric) if metric == HOST_COST:
                return f"{value:.1f} us"
            case Fraction():
                return f"{value:.0%}" if is_rounded and value >= 0.9995 else f"{value:.1%}"
            case Computed(unit=unit) | Reported(unit=unit) if unit:
                return format_number(value) + ("" if unit in ("x", "%") else " ") + unit
        return format_number(value)

    def _figure_text(self, result: Result) -> str:
        return self.number_text(result.estimate.value) if result.estimate else result.detail

    def result_text(self, result: Result, with_interval: bool = True) -> str:
        """Such as `1.80x (1.79 to 1.81) on H100`."""
        estimate, text = result.estimate, self._figure_text(result)
        if estimate and with_interval and isinstance(self.claim.kind, Speedup | Fraction):
            low, high = (self.number_text(end).rstrip("x") for end in (estimate.low, estimate.high))
            text += f" ({low} to {high})" if low != high else ""
        return f"{text} on {result.qualifiers}" if result.qualifiers else text

    def value_text(self, with_interval: bool = True) -> str:
        """Every current result, or nothing where there is none."""
        return self.with_outside(self.covered_text(with_interval))

    def with_outside(self, text: str) -> str:
        """Adds to words on the claim itself what the GPUs that it leaves out found."""
        others = (replace(each, is_outside=False) for each in self.outside)
        found = "; ".join(self.result_text(each, with_interval=False) for each in others)
        return f"{text} ({OUTSIDE}: {found})".lstrip() if found else text

    def covered_text(self, with_interval: bool = True) -> str:
        """The results that decide the status. Show them only through `with_outside`."""
        if isinstance(self.claim.kind, Reported):
            unit = self.claim.kind.unit
            value = self.claim.kind.value
            shown = f"{value:.10g}" if isinstance(value, float) else value
            return shown + ("" if unit in ("", "x", "%") else " ") + unit
        # Targets that agree are named together.
        merged: dict[Result, list[str]] = {}
        for result in self.results:
            merged.setdefault(replace(result, target=None), []).append(result.target or "")
        results = (replace(each, target=", ".join(targets)) for each, targets in merged.items())
        return "; ".join(self.result_text(result, with_interval) for result in results)


def format_ratio(value: float, is_rounded: bool = False) -> str:
    if value >= 10:
        return f"{value:.0f}" if value >= 100 else f"{value:.1f}"
    if value < 0.01:
        return format_number(value)
    return (
        f"{value:.3f}" if value < 0.1 or (0.9 < value < 1.1 and not is_rounded) else f"{value:.2f}"
    )


def format_number(value: float) -> str:
    if abs(value) >= 1e15:
        return f"{value:.3g}".replace("e+", "e")
    if value == int(value) or abs(value) >= 999.5:
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.0f}"
    return f"{value:.3g}" if abs(value) >= 1e-2 else f"{value:.1e}".replace("e-0", "e-")
