"""`nfcds evaluate` and `nfcds restore`, once or as a multirun."""

import logging
from argparse import Namespace
from functools import partial
from typing import Any

import pandas as pd

from nfcds.errors import require
from nfcds.reports.tables import show
from nfcds.runs.devices import launched_rank
from nfcds.runs.evaluation import Evaluation, dump_yaml, tracker_for
from nfcds.runs.folder import Identity, folder_names
from nfcds.runs.job import Job, shared_inputs
from nfcds.runs.launching import launch
from nfcds.runs.overrides import combinations, describe, parse, parse_axes
from nfcds.runs.restoration import Restoration
from nfcds.runs.settings import check_all_used, load_preset, resolve

log = logging.getLogger(__name__)


def run(arguments: Namespace) -> None:
    for_hydra = [word for word in arguments.overrides if word.lstrip("+").startswith("hydra")]
    ours = [word for word in arguments.overrides if word not in for_hydra]
    require(arguments.multirun or not for_hydra, "Hydra's own settings need -m")
    axes = parse_axes(ours) if arguments.multirun else {k: [v] for k, v in parse(ours).items()}
    layers, preset = combinations(axes), load_preset(arguments.preset)
    base = {"task.sigma_y": "auto"} if arguments.command == "restore" else {}
    runs = [resolve(base, layer, preset=preset) for layer in layers]
    check_all_used(runs)
    if arguments.cfg:
        print("---\n".join(dump_yaml(settings.as_dict()) for settings in runs), end="")
        return

    kind = Restoration if arguments.command == "restore" else Evaluation
    require(arguments.paths or kind is Evaluation, "name the files or folders to restore")
    inputs = shared_inputs(runs, arguments.paths, arguments.out)
    jobs = [kind(*pair, arguments.out) for pair in zip(runs, inputs, strict=True)]
    out = jobs[0].folder.path
    if arguments.multirun:
        each = {str(i): job.identity.as_dict() for i, job in enumerate(jobs)}
        out = arguments.out or Identity(arguments.command, each, {}).default_out()
        swept = [describe({k: v for k, v in one.items() if len(axes[k]) > 1}) for one in layers]
        folders = folder_names([name or "job" for name in swept])
        jobs = [kind(j.settings, j.inputs, out / n) for j, n in zip(jobs, folders, strict=True)]

    group = out.name if arguments.multirun else None
    tasks = [partial(_complete, job, arguments.overwrite, group) for job in jobs]
    results = launch(tasks, for_hydra, out) if for_hydra else [task() for task in tasks]
    if launched_rank():
        return
    tables = [pd.DataFrame(rows) for rows, _ in results]
    if arguments.multirun:
        for table, name in zip(tables, swept, strict=True):
            table.insert(0, "job", name)
    show(pd.concat(tables))
    pictures = out / "images" if kind is Evaluation and not arguments.multirun else out
    closing = dict.fromkeys(line for _, line in results if line)
    print(f"Pictures are in {pictures}", *closing, sep="\n")
    jobs[0].inputs.report_unreadable()


def _complete(job: Job, overwrite: bool, group: str | None) -> tuple[list[dict[str, Any]], str]:
    """Returns rows for the table and a closing line."""
    from nfcds.runs.lightning import completed  # slow to import, so after the settings are checked

    recipe = job.settings.recipe
    with completed(job, overwrite) as reporting:
        if not reporting:
            return [], ""
        if recipe.origins and not recipe.estimates_noise:
            log.info("%s: %s.", recipe.task_label, "; ".join(recipe.origins))
        if isinstance(job, Restoration):
            return job.rows(), ""
        assert isinstance(job, Evaluation)
        saved, tracker = job.finish(), tracker_for(job.settings, job.folder, group)
        tracker.evaluation(saved)
        return [saved.row()], tracker.where()
