"""The calls that work on files, one for each command.

Each takes what its command does, in any order: paths, lists of paths, and overrides. An override
is a string such as `"task.sigma_y=0.2"`, or a dictionary, whose values may be objects such as
`NFCDS(r_thresh=40)`. Further keywords are overrides too: `seed=1`, `filter=my_filter`.

    measured: The images' real measurements, in place of simulated ones.
    out: The run folder. By default it is under `runs/`, and named after the request.
    overwrite: Whether to replace the run that `out` holds.
    preset: A sweep's `best.yaml`, or a run's `config.yaml`.
    config_dir: A folder of the user's own Hydra group options.

A mistake raises `nfcds.UserError`. Running a call again does only what is missing. Under srun or
torchrun every task makes the same call, and all but the first get None.
"""

from typing import TYPE_CHECKING, Any

from nfcds.api.arguments import Arguments, Where, as_path, names_a_recipe, paths_in
from nfcds.api.launching import launchable
from nfcds.config.overrides import combinations, describe
from nfcds.config.resolving import Request, check_all_used
from nfcds.config.spec import Spec
from nfcds.data.pairing import find_pairs
from nfcds.errors import require
from nfcds.experiments.plan import read_plan
from nfcds.jobs.evaluation import Evaluation
from nfcds.jobs.inputs import Paths, inputs_for
from nfcds.jobs.job import Job
from nfcds.jobs.multirun import run_job, run_jobs
from nfcds.jobs.restoration import Restoration
from nfcds.jobs.scoring import Scoring
from nfcds.tuning.study import read_studies

if TYPE_CHECKING:
    from nfcds.results.run import Run
    from nfcds.results.sweep import Sweep


@launchable
def evaluate(
    *words: Any,
    out: Where = None,
    overwrite: bool = False,
    measured: Any = None,
    preset: Where = None,
    config_dir: Where = None,
    multirun: bool = False,
    **keywords: Any,
) -> Any:
    """Degrades clean images, restores them and scores the results. Returns a `Run`.

    With `multirun`, it runs each combination of `"key=a,b"` and returns `Runs`.
    """
    arguments = Arguments.of(words, keywords)
    with arguments.plug_ins(config_dir):
        request = arguments.request(
            "evaluate",
            measured=measured,
            preset=preset,
            config_dir=config_dir,
            multirun=multirun,
            out=out,
        )
        specs = _specs(arguments, request, multirun)
        return _run(Evaluation, specs, arguments, measured, out, overwrite, multirun)


@launchable
def restore_files(
    *words: Any,
    out: Where = None,
    overwrite: bool = False,
    preset: Where = None,
    config_dir: Where = None,
    multirun: bool = False,
    **keywords: Any,
) -> Any:
    """Restores degraded files into a folder. Returns `Restored`, or with `multirun`, `Runs`."""
    arguments = Arguments.of(words, keywords)
    with arguments.plug_ins(config_dir):
        request = arguments.request(
            "restore", preset=preset, config_dir=config_dir, multirun=multirun, out=out
        )
        specs = _specs(arguments, request, multirun)
        require(arguments.paths, "name the files or folders to restore")
        return _run(Restoration, specs, arguments, None, out, overwrite, multirun)


@launchable
def score(
    *words: Any, reference: Any, out: Where = None, overwrite: bool = False, **keywords: Any
) -> "Run":
    """Scores anyone's outputs against the `reference` images, paired by name."""
    arguments, folder = Arguments.of(words, keywords), as_path(out)
    spec = _scoring_spec(arguments, reference=reference, out=out)
    require(arguments.paths, "name the outputs to score")
    job = Scoring(spec, find_pairs(paths_in(reference), arguments.paths, spec.data, folder), folder)
    return job.inputs.whole(run_job(job, overwrite))


@launchable
def sweep(
    *words: Any,
    out: Where = None,
    overwrite: bool = False,
    measured: Any = None,
    preset: Where = None,
    config_dir: Where = None,
    **keywords: Any,
) -> "Sweep":
    """Searches settings. The first path may be a sweep file, or a shipped one's name."""
    flags = {"measured": measured, "preset": preset, "config_dir": config_dir, "out": out}
    return _tune("sweep", Arguments.of(words, keywords), overwrite, flags)


@launchable
def fit(
    *words: Any,
    out: Where = None,
    overwrite: bool = False,
    measured: Any = None,
    preset: Where = None,
    config_dir: Where = None,
    **keywords: Any,
) -> "Sweep":
    """Finds the sampler's values by gradient descent. It takes and leaves what `sweep` does."""
    flags = {"measured": measured, "preset": preset, "config_dir": config_dir, "out": out}
    return _tune("fit", Arguments.of(words, keywords), overwrite, flags)


@launchable
def experiment(
    *words: Any,
    out: Where = None,
    overwrite: bool = False,
    measured: Any = None,
    preset: Where = None,
    config_dir: Where = None,
    claims_only: bool = False,
    check: bool = False,
    **keywords: Any,
) -> Any:
    """Runs the experiment that the first path names, and returns an `Experiment`.

    With `claims_only`, it runs only the rows that claims compare. With `check`, it returns an
    `Estimate` of the calls and the time instead.
    """
    arguments = Arguments.of(words, keywords)
    file = arguments.take_experiment()
    with arguments.plug_ins(config_dir):
        request = arguments.request(
            "experiment",
            measured=measured,
            preset=preset,
            config_dir=config_dir,
            claims_only=claims_only,
            out=out,
        )
        plan = read_plan(file, arguments.overrides, request, claims_only)
        from nfcds.experiments.running import ExperimentRunner

        runner = ExperimentRunner(plan, Paths(arguments.paths, paths_in(measured)), as_path(out))
        return runner.estimate() if check else runner.inputs.whole(runner.run(overwrite))


def settings(
    command: str,
    *words: Any,
    measured: Any = None,
    preset: Where = None,
    config_dir: Where = None,
    multirun: bool = False,
    **keywords: Any,
) -> dict[str, dict[str, Any]]:
    """What a command would run with, for each job, study or cell. A lone job has the label ""."""
    arguments = Arguments.of(words, keywords)
    if command == "score":
        return {"": _scoring_spec(arguments).model_dump(include={"data", "metrics"})}
    tuning = command in ("sweep", "fit")
    path = arguments.take_sweep() if tuning else None
    path = arguments.take_experiment() if command == "experiment" else path
    with arguments.plug_ins(config_dir):
        request = arguments.request(
            command, measured=measured, preset=preset, config_dir=config_dir
        )
        if tuning:
            studies = read_studies(path, arguments.overrides, request, descends=command == "fit")
            specs = {study.name: study.base for study in studies}
        elif path:
            specs = {c.name: c.spec for c in read_plan(path, arguments.overrides, request).cells}
        else:
            specs = _specs(arguments, request, multirun)
    return {label: spec.as_dict() for label, spec in specs.items()}


def _specs(arguments: Arguments, request: Request, multirun: bool) -> dict[str, Spec]:
    """By the values that are swept."""
    layers = combinations(arguments.axes) if multirun else [arguments.overrides]
    swept = [key for key, values in arguments.axes.items() if len(values) > 1]
    specs = {describe({k: one[k] for k in swept}): request.plus(one).resolve() for one in layers}
    require(len(specs) == len(layers), "the same values are listed twice")
    check_all_used(list(specs.values()))
    return specs


def _scoring_spec(arguments: Arguments, **flags: Any) -> Spec:
    for key in arguments.overrides:
        require(not names_a_recipe(key), f"{key} means nothing to `nfcds score`")
    return (
        arguments.request("score", **flags)
        .plus(arguments.overrides, {"metrics.rounded": True})
        .resolve()
    )


def _run(
    kind: type[Job],
    specs: dict[str, Spec],
    arguments: Arguments,
    measured: Any,
    out: Where,
    overwrite: bool,
    multirun: bool,
) -> Any:
    folder, paths = as_path(out), Paths(arguments.paths, paths_in(measured))
    if multirun:
        return run_jobs(kind, specs, paths, folder, overwrite, arguments.for_hydra)
    job = kind(specs[""], inputs_for(specs[""], paths, folder), folder)
    return job.inputs.whole(run_job(job, overwrite))


def _tune(command: str, arguments: Arguments, overwrite: bool, flags: dict[str, Any]) -> "Sweep":
    file = arguments.take_sweep()
    with arguments.plug_ins(flags["config_dir"]):
        request = arguments.request(command, **flags)
        studies = read_studies(file, arguments.overrides, request, descends=command == "fit")
        from nfcds.tuning.running import run_sweep  # slow to import, so after the checks

        signed = arguments.typed(command, private=True, **flags | {"out": None})
        paths = Paths(arguments.paths, paths_in(flags["measured"]))
        return run_sweep(studies, paths, as_path(flags["out"]), overwrite, signed)
