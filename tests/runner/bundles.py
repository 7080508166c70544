"""Bundles of the problem and the kernels in `files`, and runs of them on the fake GPU."""

import shutil
import textwrap
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import SimpleNamespace

from kwiki.runner import worker
from kwiki.runner.job import JOB_FORMAT, Job, SnippetJob, VariantJob

FILES = Path(__file__).parent / "files"
RAGGED, TIMED = "1031", "4096"
ROUNDS = 7


def variant(entry, **changes):
    keys = {
        "name": entry,
        "fingerprint": f"of {entry}",
        "problem": "files/scale.py",
        "is_ceiling": False,
        "driver": None,
        "source": "files/kernels.py",
        "entry": entry,
        "baseline": None,
        "own_kernels": ["own"],
        "args": {},
        "tolerance": 1e-6,
        "flops_per_clock_per_sm": None,
        "cache": "cold",
        "cases": [TIMED],
        "check_cases": [RAGGED],
        "refuses": [],
    }
    return VariantJob(**keys | changes)


VENDOR = variant("vendor", baseline="vendor", source=None, own_kernels=[])


def parameters_of(case):
    return {"n": int(case.partition(".")[0])}


def snippet(*variants, timing="burst"):
    cases = dict.fromkeys(case for each in variants for case in each.all_cases + each.refuses)
    parameters = {case: parameters_of(case) for case in cases}
    return SnippetJob("scale", "files/scale.py", ["files"], timing, False, parameters, [*variants])


def job_of(*snippets):
    return Job(JOB_FORMAT, "test", "sm90", 12, {}, [*snippets])


@dataclass
class Report:
    """What a worker says at the end of a snippet."""

    runs: dict = field(default_factory=dict)
    twins: dict = field(default_factory=dict)
    skip: tuple[str, str] | None = None
    is_spoilt: bool = False

    @property
    def faults(self):
        assert self.skip is None
        return {name: run["fault"] for name, run in self.runs.items() if "fault" in run}

    @property
    def codes(self):
        return {name: fault["code"] for name, fault in self.faults.items()}


class Bundle:
    def __init__(self, folder):
        self.folder = folder
        shutil.copytree(FILES, folder / "files")

    def add(self, file, text):
        """A later definition in a Python file replaces an earlier one."""
        with (self.folder / "files" / file).open("a") as source:
            source.write("\n" + textwrap.dedent(text))

    def run(self, *variants, seed=1, emulates=None, **options):
        """Has the worker serve one snippet, in this process."""
        wanted = snippet(*variants, **options)
        requests, said = iter([(wanted, ROUNDS, seed, {})]), []
        connection = SimpleNamespace(recv=requests.__next__, send=said.append)
        with suppress(StopIteration):
            worker.serve(connection, self.folder, replace(job_of(wanted), emulates=emulates))
        kind, *content = said[-1]
        if kind == "skip":
            return Report(skip=tuple(content))
        if kind == "fault":
            return Report({content[0]: {"fault": content[1]}}, is_spoilt=True)
        return Report(*content[:2])
