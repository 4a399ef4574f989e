"""Weights & Biases: told nothing about the machine, and never worth a run.

Everything is logged offline. `wandb.mode=online` uploads it from there as well.
"""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock

from nfcds.config.spec import Spec
from nfcds.digests import digest
from nfcds.errors import first_line
from nfcds.execution.surroundings import keeping_variables
from nfcds.metrics.scores import SCORES
from nfcds.reports.privacy import Censor
from nfcds.reports.uploading import Uploader, sync_command, unsent, uploader
from nfcds.reports.wandb_media import as_media, log_images, log_trajectories, side_by_side, story
from nfcds.results.experiment import Experiment
from nfcds.results.run import Run
from nfcds.results.sweep import Sweep
from nfcds.runs.folder import RunFolder
from nfcds.runs.migrations import upgrade_logged

log = logging.getLogger(__name__)

MODES = {"run": "online", "shared": "online", "dryrun": "offline"}  # WANDB_MODE's other names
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
}


@dataclass
class Tracker:
    """Logs each thing once, however often a command is run again.

    Attributes:
        folder: Offline runs lie in it, and the record of what has been logged.
        prefix: Starts the id of every W&B run of this folder.
        broken: Whether even logging offline has failed.
    """

    folder: RunFolder
    uploads: Uploader
    prefix: str
    mode: str
    entity: str | None
    project: str
    group: str | None
    tags: list[str]
    broken: bool = False
    session: ExitStack = field(default_factory=ExitStack)
    censor: Censor = field(default_factory=Censor)

    def evaluation(self, saved: Run, name: str = "", **labels: Any) -> None:
        """The config, the summary, a table of images, and trajectories with their spectra."""
        config = {
            key: value for key, value in saved.config.items() if key not in ("inputs", "measured")
        }
        title = f"{saved.summary['task']} {saved.summary['recipe']}"

        def fill(wandb: Any, run: Any) -> None:
            log_trajectories(wandb, run, saved)
            log_images(wandb, run, saved)
            run.summary.update(self.censor(saved.summary))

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
            run.log({key: as_media(wandb, value) for key, value in self.censor(values).items()})

        self._once(name + version, name, job_type, config, fill, group)

    def experiment(self, experiment: Experiment) -> None:
        """Its answer, figure and tables, and a workspace."""
        name, contents = experiment.layout.name, experiment.contents
        media = story(contents) | {
            "figure": self.folder.path / f"{name}.png",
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
        self._guarded(partial(self._workspace, contents.report.title, bool(len(verdicts))))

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

    def where(self) -> str:
        """The line that ends a command."""
        if self.mode == "disabled":
            return "W&B is disabled."
        if self.broken:
            return "W&B has not logged all of it: run the command again."
        if self.mode == "offline" or unsent(self.folder):
            return f"To upload to W&B (in place of wandb sync): {sync_command(self.folder.path)}"
        if not (home := self.uploads.home):
            return "W&B: these runs were uploaded before"
        project = f"{home.rpartition('/')[0]}/{self._entity}/{self.project}"
        return f"W&B: {self._view.read_text() if self._view.exists() else project}"

    @property
    def _entity(self) -> str:
        return self.entity or os.environ.get("WANDB_ENTITY") or self.uploads.home.rpartition("/")[2]

    @property
    def _view(self) -> Path:
        """Holds the address of the workspace, once that is saved."""
        return self.folder.state / "wandb" / "workspace"

    def _workspace(self, title: str, claims: bool) -> None:
        """A dashboard for an experiment's runs, as JSON. Online, it is saved to the project too."""
        from nfcds.reports.workspace import experiment_workspace

        group = self.censor(self.group or "")
        view = experiment_workspace(self._entity, self.project, self.censor(title), group, claims)
        spec = view._to_model().spec.model_dump_json(by_alias=True, exclude_none=True, indent=1)
        self.folder.write("workspace.json", spec)
        if self.mode == "online" and not self._view.exists():
            self.uploads.later(lambda: self._view.write_text(self.uploads.save_workspace(view)))

    def _guarded(self, action: Callable[[], None]) -> None:
        if self.mode == "disabled" or self.broken:
            return
        try:
            action()
        except Exception as error:
            self.broken = True
            log.warning("W&B could not log (%s). The results are not affected.", first_line(error))

    def _once(
        self,
        key: str,
        name: str,
        job_type: str,
        config: Mapping[str, Any],
        fill: Callable[[Any, Any], None],
        group: str | None = None,
    ) -> None:
        run_id = self.prefix + hashlib.sha256(key.encode()).hexdigest()[:8]
        group = " / ".join(part for part in (self.group, group) if part) or None
        options = {
            "entity": self.entity,
            "project": self.project,
            "group": group,
            "tags": self.tags,
        }
        record = self.folder.state / "wandb" / run_id

        def log_it() -> None:
            record.parent.mkdir(exist_ok=True)
            with FileLock(record.with_suffix(".lock")):
                stored = json.loads(record.read_text() or "{}") if record.exists() else {}
                if upgrade_logged(stored, options) == options:
                    return
                record.unlink(missing_ok=True)
                for stale in self.folder.path.glob(f"wandb/offline-run-*-{run_id}"):
                    shutil.rmtree(stale)
                told = self.censor({"config": config, "name": name} | options)
                self._log(fill, id=run_id, job_type=job_type, **told)
                record.write_text(json.dumps(options))
            self.upload()

        self._guarded(log_it)

    def upload(self) -> None:
        """Starts on whatever W&B lacks, if online."""
        if self.mode == "online":
            self.uploads.later(partial(self.uploads.send, self.folder))

    def _log(self, fill: Callable[[Any, Any], None], **options: Any) -> None:
        import wandb

        settings = wandb.Settings(mode="offline", **PRIVATE)
        if wandb.sdk.wandb_setup._singleton is None:  # else W&B is the caller's, or set up
            self.session.callback(wandb.teardown)
            wandb.setup(settings)  # or WANDB_MODE=disabled would beat wandb.mode
        place = self.folder.path.absolute()
        run = wandb.init(
            dir=place, mode="offline", reinit="create_new", settings=settings, **options
        )
        status = 1
        try:  # not `with run`, which prints a traceback of its own
            fill(wandb, run)
            status = 0
        finally:
            run.finish(status)


def mode_of(spec: Spec) -> str:
    mode = spec.wandb.mode or os.environ.get("WANDB_MODE") or "offline"
    return MODES.get(mode, mode)


def logged_in(specs: Iterable[Spec]) -> AbstractContextManager[Uploader]:
    """Around a command's work. A login that fails is told of at once, and the work goes on."""
    return uploader(log_in=any(mode_of(spec) == "online" for spec in specs))


@contextmanager
def tracking(spec: Spec, folder: RunFolder, group: str | None = None) -> Iterator[Tracker]:
    """W&B's service and variables last only as long as this. Write the results before leaving."""
    options: dict[str, Any] = spec.wandb.model_dump() | {"mode": mode_of(spec)}
    options["group"] = options["group"] or group
    staging = str((folder.state / "wandb").resolve())  # where tables wait to be uploaded
    variables = {"WANDB_ERROR_REPORTING": "false", "WANDB_DATA_DIR": staging}
    with logged_in([spec]) as uploads:
        tracker = Tracker(folder, uploads, folder.recall("run")["id"], **options)
        with keeping_variables(*variables), tracker.session:
            os.environ.update(variables)
            yield tracker
        tracker.upload()
