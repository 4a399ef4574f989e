"""Spreading one job's images over devices, as a Lightning predict loop."""

import inspect
import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any
from unittest.mock import patch

import pytorch_lightning as pl
import torch
from pytorch_lightning.plugins.environments import LightningEnvironment
from pytorch_lightning.utilities.exceptions import MisconfigurationException
from torch.multiprocessing.spawn import ProcessExitedException, ProcessRaisedException
from torch.utils.data import DataLoader

from nfcds.data.datasets import Source
from nfcds.errors import UserError, first_line, require, suggest
from nfcds.execution.devices import devices, launched_rank
from nfcds.execution.engine import Engine
from nfcds.execution.processes import follow_parent, require_portable
from nfcds.execution.progress import Progress
from nfcds.execution.surroundings import quiet, signal_restorer
from nfcds.jobs.job import Job

QUIET = {
    "logger": False,
    "enable_checkpointing": False,
    "enable_progress_bar": False,
    "enable_model_summary": False,
    "inference_mode": False,  # guidance may need gradients
}


class PendingImages(pl.LightningDataModule):
    """The images that the first rank found missing, in batches."""

    def __init__(self, job: Job) -> None:
        super().__init__()
        self.job = job

    def predict_dataloader(self) -> DataLoader:
        assert self.trainer
        job, ranks = self.job, self.trainer.world_size
        job.join()
        names, workload = set(job.folder.recall("pending")), job.workload
        sources = [source for source in job.inputs.sources if source.name in names]
        planned: Any = workload.batches(sources, self.trainer.strategy.root_device, ranks)
        planned += [[]] * (ranks - len(planned))  # Lightning fails on a rank with no batch
        self.work = workload.work(source for batch in planned[::ranks] for source in batch)
        # With a generator of its own, it draws nothing from the caller's.
        return DataLoader(planned, batch_size=None, collate_fn=list, generator=torch.Generator())

    def transfer_batch_to_device(
        self, batch: Any, device: torch.device, dataloader_idx: int
    ) -> Any:
        return batch  # the job reads and moves the pixels


class Sampling(pl.LightningModule):
    """Each rank writes its own results, so nothing is gathered."""

    def __init__(self, job: Job, data: PendingImages, restore_signals: Callable[[], None]) -> None:
        super().__init__()
        self.job, self.data, self.restore_signals = job, data, restore_signals

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"restore_signals": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Runs as a spawned rank starts."""
        super().__setstate__(state)
        self.silence = ExitStack()
        self.silence.enter_context(_silenced())

    def setup(self, stage: str) -> None:
        if hasattr(self, "silence"):
            follow_parent()
            self.restore_signals = signal_restorer()
        self.trainer.strategy.barrier()  # under torchrun, the first rank has opened the folder

    def on_predict_start(self) -> None:
        self.restore_signals()  # Lightning's own handler would let a predict loop run to its end
        self.progress = Progress(self.job.command, self.data.work, self.trainer.is_global_zero)
        self.engine = Engine(self.device, self.progress.advance)

    def predict_step(self, batch: Sequence[Source]) -> None:
        if batch:
            self.job.run(self.engine, batch)

    def on_predict_end(self) -> None:
        self.progress.close()
        self.trainer.strategy.barrier()


@contextmanager
def completed(job: Job, overwrite: bool) -> Iterator[bool]:
    """Does what is missing, and then holds the folder. Yields whether this process should report.

    Under torchrun or SLURM every rank runs the whole command; only the first opens the folder.
    """
    known = inspect.signature(pl.Trainer).parameters
    for key in job.spec.trainer:
        require(key in known, f"unknown setting trainer.{key}: {suggest(key, known)}")
    rank = launched_rank()
    with ExitStack() as stack:
        pending = []
        if not rank:
            stack.enter_context(job.folder.locked())
            job.open(overwrite)
            pending = job.pending()
            job.folder.remember("pending", [source.name for source in pending])
        if pending or rank is not None:
            with _silenced(), patch.dict(os.environ):
                _predict(job, _trainer(job, len(pending), launched=rank is not None))
        if not rank:
            missing = len(job.pending())
            require(not missing, f"{missing} images were not finished; run the command again")
        yield not rank


@contextmanager
def _silenced() -> Iterator[None]:
    loggers = ("pytorch_lightning", "lightning_fabric", "torch.multiprocessing.spawn")
    with quiet(*loggers), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
        yield


def _trainer(job: Job, images: int, launched: bool) -> pl.Trainer:
    options = dict(job.spec.trainer)
    if launched:
        local = int(os.environ.get("LOCAL_WORLD_SIZE") or os.environ["SLURM_NTASKS_PER_NODE"])
        world = int(os.environ.get("WORLD_SIZE") or os.environ["SLURM_NTASKS"])
        options = {"strategy": "ddp", "num_nodes": world // local} | options | {"devices": local}
    else:
        chosen = devices(options)[:images]
        options["devices"] = len(chosen) if chosen[0].type == "cpu" else [d.index for d in chosen]
        options = {"strategy": "ddp_spawn" if len(chosen) > 1 else "auto"} | options
        options.setdefault("plugins", [LightningEnvironment()])
        if options["strategy"] == "ddp":  # would run the command line again in each child
            options["strategy"] = "ddp_spawn"
        if len(chosen) > 1:
            require_portable(job)
    try:
        return pl.Trainer(**QUIET | options)
    except (MisconfigurationException, ValueError, TypeError) as error:
        raise UserError(f"trainer: {first_line(error)}") from None


def _predict(job: Job, trainer: pl.Trainer) -> None:
    data, restore_signals = PendingImages(job), signal_restorer()
    module = Sampling(job, data, restore_signals)
    try:
        trainer.predict(module, datamodule=data, return_predictions=False)
    except ProcessRaisedException as error:
        mistake = re.search(r"^(?:nfcds\.errors\.\w+|OSError): (.*)", str(error), re.MULTILINE)
        raise UserError(mistake[1]) if mistake else error from None
    except ProcessExitedException as error:
        raise UserError(f"{error}; run the command again to go on") from None
    except SystemExit as error:
        if isinstance(error.__context__, KeyboardInterrupt):  # what Lightning makes of Ctrl-C
            raise KeyboardInterrupt from None
        raise
    finally:
        restore_signals()
        for rank in getattr(trainer.strategy.launcher, "procs", ()):  # Lightning leaves them
            rank.kill()
        if hasattr(module, "progress"):
            module.progress.close()
