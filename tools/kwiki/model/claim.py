"""A claim: one statement that evidence can prove or fail."""

from typing import Literal, Self

from pydantic import Field, model_validator

from kwiki.model.base import (
    Architecture,
    CaseName,
    GpuModel,
    Locator,
    Many,
    Model,
    Names,
    Slug,
    Target,
    Text,
)
from kwiki.model.marks import Sentence


class Bound(Model):
    at_least: float | None = None
    at_most: float | None = None

    @property
    def limits(self) -> tuple[float | None, float | None]:
        return self.at_least, self.at_most

    @property
    def needs_bound(self) -> bool:
        return True

    @model_validator(mode="after")
    def _can_both_hold_and_fail(self) -> Self:
        lowest, highest = self.limits
        if self.needs_bound and lowest is None and highest is None:
            raise ValueError("it has no bound, so it could not fail; add at_least or at_most")
        if lowest is not None and highest is not None and lowest > highest:
            raise ValueError("at_least is above at_most; swap them")
        return self


class ExactBound(Bound):
    equals: float | None = None

    @property
    def limits(self) -> tuple[float | None, float | None]:
        return super().limits if self.equals is None else (self.equals, self.equals)

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        if self.equals is not None and (self.at_least, self.at_most) != (None, None):
            raise ValueError("it has both equals and a range; keep one")
        return self


class Race(Bound):
    """What speedups and fractions share: one variant against the best of its rivals."""

    variant: Slug
    cases: Many[CaseName] = []
    aggregate: Literal["geomean", "min", "max"] = "geomean"

    @model_validator(mode="after")
    def _bounds_a_ratio(self) -> Self:
        if self.at_most is None and self.at_least is not None and self.at_least <= 0:
            raise ValueError("every ratio is above 0, so it could not fail; raise at_least")
        return self


class Speedup(Race):
    over: Names = Field(min_length=1)


class Fraction(Race):
    of: Names = Field(min_length=1)
    rate: Literal["bytes", "flops", "items"] = "bytes"


HOST_COST = "host_us"


class ErrorBound(Bound):
    variant: Slug
    metric: Text = "rel_l2"
    over: Slug | None = None
    cases: Many[CaseName] = []


Resource = Literal[
    "registers", "spill_store_bytes", "spill_load_bytes", "stack_bytes", "shared_bytes"
]


class Compiled(ExactBound):
    variant: Slug
    targets: Many[Target] = []
    has: Many[Text] = []
    lacks: Many[Text] = []
    note: Text | None = None
    rejects: Text | None = None
    metric: Resource | None = None
    count: Text | None = None

    @property
    def needs_bound(self) -> bool:
        return bool(self.metric or self.count)

    @model_validator(mode="after")
    def _states_a_fact(self) -> Self:
        if not (self.has or self.lacks or self.note or self.rejects or self.needs_bound):
            raise ValueError("it states nothing; add has, lacks, note, rejects, metric or count")
        if self.metric and self.count:
            raise ValueError("it has both metric and count; make them two claims")
        if not self.needs_bound and self.limits != (None, None):
            raise ValueError("its bound applies to nothing; add metric or count")
        return self


class Computed(ExactBound):
    program: Slug
    value: Text
    unit: str = ""


class Reported(Model):
    source: Slug
    locator: Locator
    value: float | Text
    unit: str = ""


class Caught(Model):
    variant: Slug
    says: Text | None = None


class Refutation(Model):
    statement: Text
    source: Slug | None = None


Kind = Speedup | Fraction | ErrorBound | Compiled | Computed | Reported | Caught
KIND_NAMES = ("speedup", "fraction", "error", "compiled", "computed", "reported", "caught")


class Claim(Model):
    id: Slug
    text: Sentence
    snippet: Slug | None = None
    speedup: Speedup | None = None
    fraction: Fraction | None = None
    error: ErrorBound | None = None
    compiled: Compiled | None = None
    computed: Computed | None = None
    reported: Reported | None = None
    caught: Caught | None = None
    architectures: Many[Architecture] = []
    gpus: Many[GpuModel] = []
    refutes: Slug | Refutation | None = None
    leads: bool = False
    """A speedup on real models' shapes, which the front page shows first."""

    @model_validator(mode="after")
    def _has_one_kind(self) -> Self:
        count = sum(getattr(self, name) is not None for name in KIND_NAMES)
        if count != 1:
            raise ValueError(f"it has {count} kinds; give exactly one of {', '.join(KIND_NAMES)}")
        if self.snippet is None and self.reported is None:
            raise ValueError("nothing could prove it; name its snippet")
        return self

    @property
    def kind_name(self) -> str:
        return next(name for name in KIND_NAMES if getattr(self, name) is not None)

    @property
    def kind(self) -> Kind:
        kind: Kind = getattr(self, self.kind_name)
        return kind

    @property
    def needs_gpu(self) -> bool:
        return isinstance(self.kind, Race | ErrorBound | Caught)

    @property
    def variants(self) -> list[str]:
        """The variants that it is about: its subject, then any rivals."""
        match self.kind:
            case Speedup(variant=variant, over=rivals) | Fraction(variant=variant, of=rivals):
                return [variant, *rivals]
            case ErrorBound(variant=variant, over=rival):
                return [variant, rival] if rival else [variant]
            case Compiled(variant=variant) | Caught(variant=variant):
                return [variant]
        return []

    def is_worst_case_of(self, mean: "Claim") -> bool:
        def race(claim: Claim, aggregate: str) -> tuple[object, ...] | None:
            if not claim.speedup or claim.speedup.aggregate != aggregate:
                return None
            return claim.snippet, claim.variants[0], set(claim.variants), set(claim.speedup.cases)

        return (worst := race(self, "min")) is not None and worst == race(mean, "geomean")

    @property
    def sources(self) -> list[str]:
        refuted = self.refutes.source if isinstance(self.refutes, Refutation) else self.refutes
        return [name for name in (refuted, self.reported and self.reported.source) if name]
