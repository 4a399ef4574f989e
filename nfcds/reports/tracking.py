"""Weights & Biases: offline unless asked, and told nothing about the machine."""

import hashlib
import json
import os
import shlex
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from unittest.mock import patch

from filelock import FileLock

from nfcds.config.spec import Spec
from nfcds.digests import digest
from nfcds.errors import UserError, first_line
from nfcds.metrics.scores import SCORES
from nfcds.reports.wandb_media import as_media, log_images, log_trajectories, side_by_side, story
from nfcds.results.experiment import Experiment
from nfcds.results.run import Run
from nfcds.results.sweep import Sweep
from nfcds.runs.folder import RunFolder

PRIVATE = {
    "x_disable_meta": True,
    "x_disable_stats": True,
    "x_disable_machine_info": True,
    "x_save_requirements": False,
    "disable_git": True,
    "disable_code": True,
    "console": "off",
    "host": "anonymous",
    "silent": True,
    "symlink": False,
    "finish_timeout": 120,
}


@dataclass
class Tracker:
    """Logs each thing once, however often a command is run again.

    Attributes:
        out: The run folder, under which offline runs lie.
        state: Where the record of what has been logged is kept.
        prefix: Starts the id of every W&B run of this folder.
    """

    out: Path
    state: Path
    prefix: str
    mode: str | None
    entity: str | None
    project: str
    group: str | None
    tags: list[str]
    url: str | None = None
    session: ExitStack = field(default_factory=ExitStack)

    def __post_init__(self) -> None:
        self.mode = self.mode or os.environ.get("WANDB_MODE") or "offline"

    def evaluation(self, saved: Run, name: str = "", **labels: Any) -> None:
        """The config, the summary, a table of images, and trajectories with their spectra."""
        config = {
            key: value for key, value in saved.config.items() if key not in ("inputs", "measured")
        }
        title = f"{saved.summary['task']} {saved.summary['recipe']}"

        def fill(wandb: Any, run: Any) -> None:
            log_trajectories(wandb, run, saved)
            log_images(wandb, run, saved)
            run.summary.update(saved.summary)

        key = f"{name} {saved.summary['inputs_digest']}"
        self._once(key, f"{name}: {title}" if name else title, "evaluate", config | labels, fill)

    def values(
        self,
        name: str,
        job_type: str,
        config: Mapping[str, Any],
        values: Mapping[str, Any],
        group: str | None = None,
        version: str = "",
    ) -> None:
        """A run of plain values. A figure is logged as a picture, and a data frame as a table."""

        def fill(wandb: Any, run: Any) -> None:
            run.log({key: as_media(wandb, value) for key, value in values.items()})

        self._once(name + version, name, job_type, config, fill, group)

    def experiment(self, experiment: Experiment) -> None:
        """Its answer, figure and tables, and a workspace."""
        name, contents = experiment.layout.name, experiment.contents
        media = story(contents) | {
            "figure": self.out / f"{name}.png",
            "results": experiment.results,
        }
        if len(verdicts := experiment.verdicts):
            counts = verdicts["verdict"].value_counts().reindex(["holds", "fails", "undecided"])
            media |= {"verdicts": verdicts} | {
                f"claims/{k}": int(n) for k, n in counts.fillna(0).items()
            }
        extent = digest(
            [experiment.record.inputs, list(experiment.record.specs), verdicts.to_json()]
        )
        self.values(name, "experiment", {"experiment": name}, media, version=extent)
        if self.mode != "disabled":
            view = self.workspace(contents.report.title, bool(len(verdicts)))
            RunFolder(self.out).write("workspace.json", view)

    def sweep(self, sweep: Sweep) -> None:
        """In each study's group: the winner, its confirmation, the front and the pictures."""
        for i, line in enumerate(sweep.winners.to_dict("records")):
            study, contents = line["study"], sweep.contents
            checks = sweep.confirmation[sweep.confirmation["study"] == study]
            told = {key: line[key] for key in ("winner", "verdict", "to decide", "recipe")}
            told |= {"rule": sweep.rule, "protocol": sweep.protocol, "confirmation": checks}
            told |= {f"winner/{score}": float(sweep.winner(study)[score]) for score in SCORES}
            told |= {"front": sweep.figure(study)}
            told["pictures"] = side_by_side(contents, i)
            version = digest([line, checks.to_json(), len(sweep.trials_of(study))])
            self.values(f"{study} winner", "winner", {"study": study}, told, study, version)

    def workspace(self, title: str, claims: bool) -> str:
        """A dashboard for an experiment's runs, as JSON. Online, it is saved to the project too."""
        from nfcds.reports.workspace import experiment_workspace

        view = experiment_workspace(
            self.entity or "", self.project, title, self.group or "", claims
        )
        record = self.state / "wandb" / "workspace"
        if self.mode == "online" and not record.exists():
            record.write_text(view.save().url)
        if self.mode == "online":
            self.url = record.read_text()
        return view._to_model().spec.model_dump_json(by_alias=True, exclude_none=True, indent=1)

    def where(self) -> str:
        """The line that ends a command."""
        if self.mode == "disabled":
            return "W&B is disabled."
        if self.mode == "online":
            return f"W&B: {self.url or 'these runs were uploaded before'}"
        folder = shlex.quote(str(self.out / "wandb"))
        return f"To upload to W&B: wandb sync {folder}/offline-run-*"

    def _once(
        self,
        key: str,
        name: str,
        job_type: str,
        config: Mapping[str, Any],
        fill: Callable[[Any, Any], None],
        group: str | None = None,
    ) -> None:
        if self.mode == "disabled":
            return
        group = " / ".join(part for part in (self.group, group) if part) or None
        run_id = self.prefix + hashlib.sha256(key.encode()).hexdigest()[:8]
        options: dict[str, Any] = {
            "mode": self.mode,
            "entity": self.entity,
            "project": self.project,
        }
        options |= {"group": group, "tags": self.tags}
        record = self.state / "wandb" / run_id
        record.parent.mkdir(exist_ok=True)
        with FileLock(record.with_suffix(".lock")):
            if record.exists() and record.read_text() == json.dumps(options):
                return
            for stale in self.out.glob(f"wandb/offline-run-*-{run_id}"):
                shutil.rmtree(stale)
            self._log(fill, id=run_id, name=name, job_type=job_type, config=config, **options)
            record.write_text(json.dumps(options))

    def _log(self, fill: Callable[[Any, Any], None], **options: Any) -> None:
        import wandb

        settings = wandb.Settings(mode=self.mode, **PRIVATE)
        try:
            if wandb.sdk.wandb_setup._singleton is None:  # else W&B is the caller's, or set up
                self.session.callback(wandb.teardown)
                wandb.setup(settings)  # or WANDB_MODE=disabled would beat wandb.mode
            run = wandb.init(
                dir=self.out.absolute(), reinit="create_new", settings=settings, **options
            )
        except wandb.Error as error:
            raise UserError(
                f"the results are saved, but W&B failed ({first_line(error)}); "
                "run the command again to log them"
            ) from None
        if self.mode == "online":
            self.entity = self.entity or run.entity
            self.url = run.project_url if options["group"] else run.url
        status = 1
        try:  # not `with run`, which prints a traceback of its own
            fill(wandb, run)
            status = 0
        finally:
            run.finish(status)


@contextmanager
def tracking(spec: Spec, folder: RunFolder, group: str | None = None) -> Iterator[Tracker]:
    """W&B's service and variables last only as long as this."""
    options = spec.wandb.model_dump()
    options["group"] = options["group"] or group
    tracker = Tracker(folder.path, folder.state, folder.recall("run")["id"], **options)
    staging = str((folder.state / "wandb").resolve())  # where tables wait to be uploaded
    with (
        patch.dict(os.environ, WANDB_ERROR_REPORTING="false", WANDB_DATA_DIR=staging),
        tracker.session,
    ):
        yield tracker
