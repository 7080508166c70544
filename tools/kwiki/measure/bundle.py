"""Writes a self-contained folder that checks and times snippets on any GPU machine."""

import json
import os
import shlex
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

import kwiki
from kwiki.build import extensions
from kwiki.build.emulated import emulated_product, model_digest, model_ptx
from kwiki.build.identity import built_code
from kwiki.build.nvcc import Binary, extension_flags
from kwiki.build.pipeline import SnippetBuild
from kwiki.build.programs import PROGRAM, compile_program
from kwiki.build.toolchain import find_toolchain
from kwiki.build.traced import compiler_version, triton_kernels
from kwiki.corpus.code import Shared, imported_modules, parse_python
from kwiki.corpus.gpus import peak_flops_per_clock
from kwiki.corpus.layout import enclosing_tree
from kwiki.corpus.problems import Problem
from kwiki.corpus.snippets import ResolvedProgram, ResolvedVariant, Snippet
from kwiki.emulator import HOST_ARCHITECTURE
from kwiki.emulator.syntax import Unsupported
from kwiki.evidence.fingerprint import build_fingerprint, program_fingerprint, run_fingerprint
from kwiki.evidence.store import Evidence
from kwiki.files import MIB
from kwiki.findings import UsageError
from kwiki.measure.slurm import SCRIPT_NAME
from kwiki.model.base import Target
from kwiki.model.language import CUBINS, TRACED
from kwiki.runner.job import (
    JOB_FORMAT,
    MODEL_PTX,
    ExtensionJob,
    Job,
    ProgramJob,
    SnippetJob,
    VariantJob,
)
from kwiki.runner.packages import install_command
from kwiki.runner.scratch import scratch_folder
from kwiki.runner.sealed import digest

MAX_BUNDLE_BYTES = 32 * MIB
# The others are on a GPU machine too, which compiles with its own and records that version.
_PREBUILT = {name: traced for name, traced in TRACED.items() if traced.product}
_COMPILER_MODULES = tuple(f"{traced.module}." for traced in _PREBUILT.values())
_OWN_ENTRIES = ("files", "lib", "kwiki", "run.py", SCRIPT_NAME, "job.json")
_RUN_PY = '''"""Checks and times this bundle's kernels: python3 run.py --out result.json"""

import sys
from pathlib import Path

sys.dont_write_bytecode |= not sys.pycache_prefix  # None may land in the bundle.

if __name__ == "__main__":
    if sys.version_info < (3, 10):
        sys.exit("error: this needs Python 3.10 or later")
    from kwiki.runner.main import main

    sys.exit(main(Path(__file__).resolve().parent))
'''


def _portable_programs(snippet: Snippet) -> list[ResolvedProgram]:
    """One that imports a compiler stays here, since a GPU machine need have no more than torch."""

    def imports_compiler(program: ResolvedProgram) -> bool:
        paths = snippet.shared.files_of(program.source) if program.language == "python" else []
        modules = {module for path in paths for module in imported_modules(parse_python(path))}
        return any(f"{each}.".startswith(_COMPILER_MODULES) for each in modules)

    return [program for program in snippet.programs.values() if not imports_compiler(program)]


def needs_measuring(
    evidence: Evidence, architecture: str, gpu: str | None = None, emulate: bool = False
) -> bool:
    """Whether no record of this architecture (or of one GPU model) covers the snippet as it is."""
    snippet = evidence.snippet
    if not snippet.runnable:
        return any(evidence.current_values(p.name) is None for p in _portable_programs(snippet))
    wanted = {
        variant.name for variant in snippet.runnable if variant.takes_part(architecture, emulate)
    }
    return bool(wanted) and not any(
        record.architecture == architecture and wanted <= evidence.current_runs(record).keys()
        for record in (evidence.emulated if emulate else evidence.gpus).values()
        if gpu in (None, record.gpu.model)
    )


def has_work(snippet: Snippet, architecture: str, emulate: bool = False) -> bool:
    """Programs travel only for snippets that need no GPU, so as not to spend GPU time on them."""
    if snippet.runnable or emulate:
        return any(variant.takes_part(architecture, emulate) for variant in snippet.runnable)
    return bool(_portable_programs(snippet))


def _under_model(variant: ResolvedVariant, target: Target, binary: Binary) -> Path:
    try:
        return emulated_product(find_toolchain(), variant, target, binary)
    except Unsupported as lack:
        fix = "leave that instruction out, or run it on a real GPU"
        raise UsageError(f'not-modelled: "{variant.name}": {lack}', fix) from lack


class _Packer:
    def __init__(self, folder: Path, architecture: str, emulate: bool) -> None:
        self.folder, self.architecture, self.emulate = folder, architecture, emulate
        self.places: dict[Path, str] = {}
        self.trees: dict[Path, str] = {}
        """The copy of each source that loads C++, which needs more than its own folder."""

    def place_of(self, source_folder: Path) -> str:
        """Each source folder gets its own, so that files stay beside those that they import."""
        default = f"files/{len(self.places)}-{source_folder.name}"
        return self.places.setdefault(source_folder.resolve(), default)

    def copy(self, path: Path, relative: str) -> str:
        (self.folder / relative).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, self.folder / relative)
        (self.folder / relative).chmod(path.stat().st_mode | 0o200)
        return relative

    def tree(self, shared: Shared, source: Path) -> str:
        """Keeps the files' places relative to each other, since the code names them by those."""
        if source not in self.trees:
            home, own = f"files/tree-{len(self.trees)}", []
            for path in shared.files_of(source):
                library = next(filter(path.is_relative_to, shared.include_folders), None)
                if library:
                    self.copy(path, f"{home}/include/{path.relative_to(library)}")
                if path.is_relative_to(source.parent) or not (library or path.suffix == ".py"):
                    own.append(path)
                elif path.suffix == ".py":
                    self.copy(path, f"{self.place_of(path.parent)}/{path.name}")
            root = os.path.commonpath([path.parent for path in own])
            copies = [self.copy(path, f"{home}/own/{path.relative_to(root)}") for path in own]
            self.trees[source] = copies[0]
        return self.trees[source]

    def extension(self, variant: ResolvedVariant) -> ExtensionJob:
        assert variant.source and variant.spec.entry
        key = build_fingerprint(variant)
        if variant.source.suffix == ".py":
            return ExtensionJob(key)
        include = f"{self.trees[variant.source].partition('/own/')[0]}/include"
        has_headers = (self.folder / include).is_dir()
        return ExtensionJob(
            key,
            extension_flags(variant, self.architecture, has_headers),
            [include] if has_headers else [],
            extensions.bound_functions(variant.source).get(variant.spec.entry),
        )

    def module(self, shared: Shared, source: Path) -> str:
        if any(path.suffix != ".py" for path in shared.files_of(source)):
            return self.tree(shared, source)
        copies = []
        for path in shared.files_of(source):
            base = source.parent if path.is_relative_to(source.parent) else path.parent
            copies.append(self.copy(path, f"{self.place_of(base)}/{path.relative_to(base)}"))
            if path.parent in shared.problem_folders and path.parent != base:
                self.copy(path, f"{self.place_of(path.parent)}/{path.name}")
        return copies[0]

    def problem(self, shared: Shared, problem: Problem) -> str:
        if problem.task:
            home = self.folder / self.place_of(problem.path.parent)
            if not home.exists():
                shutil.copytree(problem.path.parent, home)
            return str((home / problem.path.name).relative_to(self.folder))
        return self.module(shared, problem.path)

    def variant(self, build: SnippetBuild, variant: ResolvedVariant) -> VariantJob:
        snippet, spec = build.snippet, variant.spec
        assert variant.problem
        problem = self.problem(variant.shared, variant.problem)
        source, cubins, extension, own_kernels = None, None, None, []
        target = variant.target_for(self.architecture) if variant.is_compiled else None
        if target and (variant.uses_nvcc or variant.language in _PREBUILT):
            binary = build.binaries[variant.name][target]
            built = _under_model(variant, target, binary) if self.emulate else binary.library
            source = self.copy(built, f"lib/{built.parent.name}{built.suffix}")
            own_kernels = list(binary.kernels)
            if variant.source and built.name == CUBINS:
                source, cubins = self.module(variant.shared, variant.source), source
        elif variant.source:
            source = self.module(variant.shared, variant.source)
            own_kernels = triton_kernels(variant.shared.files_of(variant.source))
            if extensions.is_extension(variant) and self.emulate:
                message = f'not-modelled: "{variant.name}" is a torch extension, which torch builds'
                raise UsageError(message, 'give its kernel an extern "C" launcher')
            if extensions.is_extension(variant):
                extension = self.extension(variant)
                own_kernels += extensions.defined_kernels(variant)
        code = built_code(build, variant.name, target)
        job = VariantJob(
            name=variant.name,
            fingerprint=run_fingerprint(snippet, variant),
            problem=problem,
            is_ceiling=spec.problem is not None,
            driver=self.module(variant.shared, variant.driver) if variant.driver else None,
            source=source,
            entry=spec.entry,
            baseline=spec.baseline,
            own_kernels=own_kernels,
            args=dict(spec.args),
            tolerance=variant.problem.constants.TOLERANCES[spec.tolerance],
            flops_per_clock_per_sm=peak_flops_per_clock(variant, self.architecture),
            cache=spec.cache,
            cases=variant.cases,
            check_cases=variant.check_cases,
            refuses=spec.refuses,
            may_refuse=variant.may_refuse,
            target=target,
            code=code.model_dump() if code else None,
            language=variant.language,
            keywords=dict(spec.defines) if variant.traced else {},
            cubins=cubins,
            examples=spec.examples,
            hard_inputs=variant.hard_inputs,
            vendor=variant.vendor,
            hard_cases=variant.hard_cases,
            extension=extension,
            is_for_task=variant.problem.task is not None,
            packages=variant.packages,
        )
        if not self.emulate:
            return job
        # Hard data asks how the tensor cores round, which the model does not know.
        refuses = [case for case in spec.refuses if case not in variant.hard_cases]
        checked = variant.emulated_cases
        return replace(job, cases=[], check_cases=checked, hard_cases=[], refuses=refuses)

    def programs(self, snippet: Snippet) -> list[ProgramJob]:
        jobs = []
        tree = enclosing_tree(snippet.folder) or snippet.folder.parent
        home = f"files/programs/{snippet.folder.relative_to(tree)}"
        for program in _portable_programs(snippet):
            # Files keep their places relative to the snippet, where the program looks for them.
            in_place = {
                path: self.copy(path, f"files/programs/{path.relative_to(tree)}")
                for path in [*program.reads, program.source]
                if path.is_relative_to(tree)
            }
            if program.language == "python":
                beside_its_imports = self.module(snippet.shared, program.source)
                path_in_bundle = in_place.get(program.source, beside_its_imports)
            else:
                built = compile_program(find_toolchain(), snippet, program).folder
                path_in_bundle = self.copy(built / PROGRAM, f"lib/{built.name}")
            (self.folder / home).mkdir(parents=True, exist_ok=True)
            fingerprint = program_fingerprint(snippet, program)
            jobs.append(ProgramJob(program.name, fingerprint, path_in_bundle, home))
        return jobs

    def snippet(self, build: SnippetBuild, is_trusted: bool) -> SnippetJob:
        snippet, problem = build.snippet, build.snippet.problem
        chosen = [
            variant
            for variant in snippet.runnable
            if variant.takes_part(self.architecture, self.emulate)
            if variant.name not in (*build.left_out, *build.unbuilt)
        ]
        variants = [self.variant(build, variant) for variant in chosen]
        programs = [] if snippet.runnable else self.programs(snippet)
        problem_path = self.problem(snippet.shared, problem) if problem else None
        cases = [case for each in variants for case in each.refuses + each.all_cases]
        folders = dict.fromkeys(
            path.parent.resolve() for path in snippet.files if path.suffix == ".py"
        )
        trees = [str(Path(self.trees[path]).parent) for path in snippet.files if path in self.trees]
        return SnippetJob(
            name=snippet.name,
            problem=problem_path,
            module_folders=trees + [self.places[each] for each in folders if each in self.places],
            timing=snippet.manifest.timing,
            is_isolated=not is_trusted or any(variant.spec.fault for variant in chosen),
            parameters={case: problem.any_parameters(case) or {} for case in cases if problem},
            variants=variants,
            programs=programs,
        )


def run_command(folder: Path) -> str:
    """What to type on the GPU machine."""
    return f"python3 {shlex.quote(str(folder / 'run.py'))} --out result.json"


def install_hint(job: Job) -> str:
    """A line for the packages that its baselines need, if they need any."""
    return f"For its baselines:   {install_command(job.packages)}\n" if job.packages else ""


def require_bundle_folder(folder: Path) -> None:
    """A bundle may replace an earlier bundle, but nobody else's files."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file", "name a new or empty folder")
    is_bundle = (folder / "job.json").is_file() and (folder / "kwiki/runner").is_dir()
    if not is_bundle and any((folder / name).exists() for name in _OWN_ENTRIES):
        raise UsageError(f"a bundle would replace files in {folder}", "name a new or empty folder")


def write_bundle(
    folder: Path,
    builds: Sequence[SnippetBuild],
    architecture: str,
    is_trusted: bool = True,
    size_limit: int | None = MAX_BUNDLE_BYTES,
    emulate: bool = False,
) -> Job:
    """The builds must be free of findings. Result files in the folder are left alone."""
    require_bundle_folder(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder, ".partial-") as staging:
        job = _pack(_Packer(staging, architecture, emulate), builds, is_trusted)
        size = sum(path.stat().st_size for path in staging.rglob("*") if path.is_file())
        if size_limit and size > size_limit:
            message = (
                f"the bundle would take {size // MIB} MiB, over the limit of {size_limit // MIB}"
            )
            raise UsageError(message, f"split it with --shard I/{size // size_limit + 1}")
        for name in _OWN_ENTRIES:
            if (folder / name).is_dir():
                shutil.rmtree(folder / name)
            (folder / name).unlink(missing_ok=True)
            if (staging / name).exists():
                (staging / name).replace(folder / name)
    return job


def write_runner(folder: Path) -> list[str]:
    """Returns the text of its modules."""
    package, texts = Path(kwiki.__file__).parent, []
    parts = [path for part in ("emulator", "runner") for path in (package / part).rglob("*.py")]
    for path in [package / "__init__.py", *sorted(parts)]:
        copy = folder / "kwiki" / path.relative_to(package)
        copy.parent.mkdir(parents=True, exist_ok=True)
        texts.append(path.read_text())
        copy.write_text(texts[-1])
    (folder / "run.py").write_text(_RUN_PY)
    return texts


def _pack(packer: _Packer, builds: Sequence[SnippetBuild], is_trusted: bool) -> Job:
    snippets = [packer.snippet(build, is_trusted) for build in builds]
    snippets = [snippet for snippet in snippets if snippet.variants or snippet.programs]
    job = Job(JOB_FORMAT, "", packer.architecture, cuda_major=0, versions={}, snippets=snippets)
    if any(variant.is_native for snippet in snippets for variant in snippet.variants):
        toolchain = find_toolchain()
        job = replace(job, cuda_major=toolchain.major, versions={"nvcc": toolchain.version})
        packer.copy(toolchain.runtime_library, f"lib/{toolchain.runtime_library.name}")
    languages = {v.language for b in builds for v in b.snippet.runnable if v.name not in b.unbuilt}
    packages = [traced.package for name, traced in _PREBUILT.items() if name in languages]
    job = replace(job, versions=job.versions | {each: compiler_version(each) for each in packages})
    if packer.emulate:
        packer.copy(model_ptx(find_toolchain()), MODEL_PTX)
        versions = job.versions | {"tcgen05-model": model_digest()}
        job = replace(
            job, architecture=HOST_ARCHITECTURE, emulates=job.architecture, versions=versions
        )

    job = replace(job, id=digest([asdict(job), write_runner(packer.folder)])[:20])
    (packer.folder / "job.json").write_text(json.dumps(asdict(job), indent=1))
    return job
