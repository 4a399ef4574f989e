"""The calls that work on files, one for each command.

Each takes what its command does, in any order: paths, lists of paths, and overrides. An override
is a string such as `"task.sigma_y=0.2"`, or a dictionary, whose values may be objects such as
`NFCDS(r_thresh=40)`. Further keywords are overrides too: `seed=1`, `filter=my_filter`.

    out: The run folder. By default it is under `runs/`, and named after the request.
    overwrite: Whether to replace the run that `out` holds.
    preset: A sweep's `best.yaml`, or a run's `config.yaml`.
    config_dir: A folder of the user's own Hydra group options.

A mistake raises `nfcds.UserError`. Running a call again does only what is missing.
"""

from typing import TYPE_CHECKING, Any

from nfcds.api.arguments import Arguments, Where, as_path, names_a_recipe, request_of
from nfcds.config.overrides import combinations, describe
from nfcds.config.resolving import Request, check_all_used
from nfcds.config.spec import Spec
from nfcds.data.datasets import find_inputs
from nfcds.errors import require
from nfcds.experiments.plan import read_plan
from nfcds.jobs.evaluation import Evaluation
from nfcds.jobs.inputs import inputs_for
from nfcds.jobs.job import Job
from nfcds.jobs.multirun import run_job, run_jobs
from nfcds.jobs.restoration import Restoration
from nfcds.jobs.scoring import Scoring
from nfcds.tuning.study import read_studies

if TYPE_CHECKING:
    from nfcds.results.run import Run
    from nfcds.results.sweep import Sweep


def evaluate(
    *words: Any,
    out: Where = None,
    overwrite: bool = False,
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
        specs = _specs(arguments, request_of(preset, config_dir), multirun)
        return _run(Evaluation, specs, arguments, out, overwrite, multirun)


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
        specs = _specs(arguments, request_of(preset, config_dir, restoring=True), multirun)
        require(arguments.paths, "name the files or folders to restore")
        return _run(Restoration, specs, arguments, out, overwrite, multirun)


def score(
    *words: Any, reference: Any, out: Where = None, overwrite: bool = False, **keywords: Any
) -> "Run":
    """Scores anyone's outputs against the `reference` images of the same names."""
    arguments, folder = Arguments.of(words, keywords), as_path(out)
    spec = _scoring_spec(arguments)
    require(arguments.paths, "name the outputs to score")
    outputs = find_inputs(arguments.paths, spec.data.model_copy(update={"size": None}), folder)
    clean = Arguments.of([reference], {}).paths
    references = find_inputs(clean, spec.data.model_copy(update={"limit": None}), folder)
    job = Scoring(spec, outputs, references, folder)
    run = run_job(job, overwrite)
    return run and job.inputs.whole(run)


def sweep(
    *words: Any,
    out: Where = None,
    overwrite: bool = False,
    preset: Where = None,
    config_dir: Where = None,
    **keywords: Any,
) -> "Sweep":
    """Searches settings. The first path may be a sweep file, or a shipped one's name."""
    arguments = Arguments.of(words, keywords)
    file = arguments.take_sweep()
    with arguments.plug_ins(config_dir):
        studies = read_studies(file, arguments.overrides, request_of(preset, config_dir))
        from nfcds.tuning.running import run_sweep  # slow to import, so after the checks

        command = arguments.command("sweep")
        return run_sweep(studies, arguments.paths, as_path(out), overwrite, command)


def experiment(
    *words: Any,
    out: Where = None,
    overwrite: bool = False,
    preset: Where = None,
    config_dir: Where = None,
    check: bool = False,
    **keywords: Any,
) -> Any:
    """Runs the experiment that the first path names, and returns an `Experiment`.

    With `check`, it returns an `Estimate` of the calls and the time instead.
    """
    arguments = Arguments.of(words, keywords)
    file = arguments.take_experiment()
    with arguments.plug_ins(config_dir):
        plan = read_plan(file, arguments.overrides, request_of(preset, config_dir))
        from nfcds.experiments.running import ExperimentRunner

        runner = ExperimentRunner(plan, arguments.paths, as_path(out))
        return runner.estimate() if check else runner.run(overwrite)


def settings(
    command: str,
    *words: Any,
    preset: Where = None,
    config_dir: Where = None,
    multirun: bool = False,
    **keywords: Any,
) -> dict[str, dict[str, Any]]:
    """What a command would run with, for each job, study or cell. A lone job has the label ""."""
    arguments = Arguments.of(words, keywords)
    if command == "score":
        return {"": _scoring_spec(arguments).model_dump(include={"data", "metrics"})}
    file = {"sweep": arguments.take_sweep, "experiment": arguments.take_experiment}.get(command)
    path = file() if file else None
    with arguments.plug_ins(config_dir):
        request = request_of(preset, config_dir, restoring=command == "restore")
        if command == "sweep":
            specs = {s.name: s.base for s in read_studies(path, arguments.overrides, request)}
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


def _scoring_spec(arguments: Arguments) -> Spec:
    for key in arguments.overrides:
        require(not names_a_recipe(key), f"{key} means nothing to `nfcds score`")
    return Request((arguments.overrides, {"metrics.rounded": True})).resolve()


def _run(
    kind: type[Job],
    specs: dict[str, Spec],
    arguments: Arguments,
    out: Where,
    overwrite: bool,
    multirun: bool,
) -> Any:
    folder = as_path(out)
    if multirun:
        return run_jobs(kind, specs, arguments.paths, folder, overwrite, arguments.for_hydra)
    job = kind(specs[""], inputs_for(specs[""], arguments.paths, folder), folder)
    result = run_job(job, overwrite)
    return result and job.inputs.whole(result)
