"""Where `bench` and `tune` measure: on this GPU, into a bundle, or from that bundle's result."""

from dataclasses import dataclass
from pathlib import Path

from kwiki.build.pipeline import SnippetBuild
from kwiki.cli.measuring import chosen_architecture
from kwiki.cli.output import say
from kwiki.findings import UsageError
from kwiki.measure.bundle import install_hint, require_bundle_folder, run_command, write_bundle
from kwiki.measure.local import Runner, local_gpu, require_model_host
from kwiki.measure.trial import read_trial, require_same_code, run_trial
from kwiki.model.evidence import GpuRecord
from kwiki.runner.cuda import Device


@dataclass(frozen=True)
class Venue:
    architecture: str
    device: Device | None = None
    bundle: Path | None = None
    record: GpuRecord | None = None
    emulate: bool = False

    def measure(self, build: SnippetBuild, waiting: Runner | None = None) -> GpuRecord | None:
        """None if nothing has run yet."""
        if self.record:
            require_same_code(build, self.record)
            return self.record
        if self.bundle:
            job = write_bundle(
                self.bundle,
                [build],
                self.architecture,
                is_trusted=False,
                size_limit=None,
                emulate=self.emulate,
            )
            run = run_command(self.bundle)
            then = "the same command, with --result result.json in place of --bundle"
            steps = f"On the GPU machine:  {run}\nThen here:           {then}"
            say(install_hint(job) + steps, to_stderr=True)
        return run_trial(build, self.device, waiting, self.emulate) if self.device else None


def choose_venue(
    name: str, bundle: Path | None, result: Path | None, written: str | None, emulate: bool = False
) -> Venue:
    if bundle and result:
        raise UsageError("--bundle and --result are two steps", "pass one of them")
    if result:
        record = read_trial(result, name)
        if emulate and not record.emulates:
            raise UsageError("these results are not from the model", "leave out --emulate")
        return Venue(record.architecture, record=record, emulate=bool(record.emulates))
    device = local_gpu()
    architecture = chosen_architecture(written, device.architecture if device else "sm90", emulate)
    if bundle:
        require_bundle_folder(bundle)
        return Venue(architecture, bundle=bundle, emulate=emulate)
    if device and emulate:
        require_model_host(device)
    elif device and device.architecture != architecture:
        message = (
            f"wrong-architecture: the {device.name} is {device.architecture}, not {architecture}"
        )
        raise UsageError(
            message, "leave out --architecture, or add --bundle DIR to run it elsewhere"
        )
    return Venue(architecture, device=device, emulate=emulate)
