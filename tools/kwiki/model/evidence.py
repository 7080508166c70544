"""What compilers, CPUs and GPUs were seen to do. Only the tool writes these."""

import datetime
from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from kwiki.model.base import Architecture, Model, Slug, Target

Positive = Annotated[float, Field(gt=0)]


class CompileFacts(Model):
    """One variant on one target. Figures are the largest among its kernels."""

    error: str | None = None
    registers: int = 0
    spill_store_bytes: int = 0
    spill_load_bytes: int = 0
    stack_bytes: int = 0
    shared_bytes: int = 0
    notes: dict[str, str] = {}
    opcodes: dict[str, int] = {}
    key_sass: list[str] = []


class Reading(Model):
    """A digest of every file that a compiler opened, other than its own and the system's."""

    compiler: str
    sources: str

    def read_other_files_than(self, other: "Reading | None") -> bool:
        return bool(other and self.compiler == other.compiler and self.sources != other.sources)


class BuiltCode(Reading):
    """Digests of the code that ran, without its names."""

    device: str
    host: dict[str, str] = {}
    """By the g++ that built it."""
    unbuilt: str
    """Of all else that the fingerprint covers, such as the problem and the cases."""

    def contradicts(self, other: "BuiltCode | None") -> bool:
        """Whether the same compilers made other code from other files."""
        if other is None or not self.read_other_files_than(other):
            return False
        both = self.host.keys() & other.host.keys()
        return self.device != other.device or any(self.host[k] != other.host[k] for k in both)


class CompiledVariant(Model):
    fingerprint: str
    compiler: str
    read: Reading | None = None
    targets: dict[Target, CompileFacts]


class ComputedValues(Model):
    fingerprint: str
    read: Reading | None = None
    values: dict[str, float]


class HostRecord(Model):
    """`evidence/host.json`: everything that needs no GPU."""

    format: Literal[1] = 1
    snippet: Slug
    date: datetime.date
    compiled: dict[str, CompiledVariant] = {}
    computed: dict[str, ComputedValues] = {}


class Gpu(Model):
    model: Slug
    name: str
    architecture: Architecture
    sm_count: int
    l2_bytes: int
    max_clock_mhz: int
    dram_bytes_per_s: float

    def peak_per_s(self, per_clock_per_sm: int) -> float:
        return per_clock_per_sm * self.sm_count * self.max_clock_mhz * 1e6


class Fault(Model):
    code: str
    message: str
    case: str | None = None


class Launch(Model):
    kernel: str
    grid: list[int]
    block: list[int]
    dynamic_shared_bytes: int


class Timing(Model):
    """Sample i of every variant of a case comes from the same round."""

    work: dict[str, float]
    cache: Literal["cold", "warm"]
    calls_per_sample: int
    samples_us: list[Positive] = Field(min_length=1)
    clocks_mhz: list[int]
    host_us: float | None = None
    """What an eager call of a short kernel's launcher costs the host, beyond an empty launch."""


class VariantRun(Model):
    fingerprint: str
    target: Target | None = None
    code: BuiltCode | None = None
    fault: Fault | None = None
    errors: dict[str, dict[str, float]] = {}
    refusals: dict[str, str] = {}
    untimed: str | None = None
    """Why an answer to a task could only be checked."""
    launches: list[Launch] = []
    timings: dict[str, Timing] = {}


class Twin(Model):
    """A second timing of one variant in the same rounds, which shows the noise."""

    variant: str
    samples_us: list[Positive]


class GpuRecord(Model):
    """`evidence/<gpu>.json`, or `evidence/emulated/<architecture>.json`: one run of one snippet."""

    format: Literal[1] = 1
    snippet: Slug
    date: datetime.date
    finished: AwareDatetime | None = None
    method: int
    timing: Literal["burst", "sustained"]
    seed: int
    gpu: Gpu
    emulates: Architecture | None = None
    """The kernels were built for this architecture, and ran under a software model of it."""
    card: str | None = None
    """A digest of the GPU's UUID. Cards of one model differ, so runs are told apart by it."""
    versions: dict[str, str]
    variants: dict[str, VariantRun]
    absent: dict[str, list[str]] = {}
    """The baselines that were left out, each with the packages that the machine lacked."""
    twins: dict[str, Twin] = {}

    @property
    def architecture(self) -> Architecture:
        """That which its kernels were built for."""
        return self.emulates or self.gpu.architecture

    @property
    def key(self) -> str:
        """A snippet keeps one record for each. It is also the file's path in `evidence/`."""
        return f"emulated/{self.emulates}" if self.emulates else self.gpu.model

    @property
    def place(self) -> str:
        return f"a model of {self.emulates}" if self.emulates else self.gpu.model.upper()


class Skip(Model):
    """A snippet that could not run, for a reason that says nothing about its kernels."""

    code: str
    message: str


class ResultFile(Model):
    """What `run.py` writes and `kwiki record` reads."""

    format: Literal[1] = 1
    bundle: str
    records: dict[str, GpuRecord] = {}
    computed: dict[str, HostRecord] = {}
    skipped: dict[str, Skip] = {}


class GpuFacts(Model):
    """`schemas/gpus.yaml`"""

    format: Literal[1] = 1
    flops_per_clock_per_sm: dict[Architecture, dict[str, int]]
