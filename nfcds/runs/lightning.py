"""Spreading one job's images over devices, as a Lightning predict loop."""

import inspect
import logging
import multiprocessing
import os
import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.plugins.environments import LightningEnvironment
from pytorch_lightning.utilities.exceptions import MisconfigurationException
from torch.multiprocessing.spawn import ProcessExitedException, ProcessRaisedException
from torch.utils.data import DataLoader

from nfcds.errors import UserError, first_line, require, suggest
from nfcds.reports.progress import Progress
from nfcds.runs.devices import devices, launched_rank
from nfcds.runs.engine import Engine, batch_size
from nfcds.runs.job import Job
from nfcds.runs.processes import follow_parent, stop_on_signals
from nfcds.runs.protocol import Batch

# At import, so that it holds in the spawned ranks too.
for _name in ("pytorch_lightning", "lightning_fabric", "torch.multiprocessing.spawn"):
    logging.getLogger(_name).setLevel(logging.ERROR)
warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")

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
        names = set(job.folder.recall("pending"))
        self.sources = [source for source in job.inputs.sources if source.name in names]
        share = -(-sum(map(job.tiles, self.sources)) // ranks)
        room = min(batch_size(job.settings, self.trainer.strategy.root_device), share)
        planned: Any = job.batches(self.sources, room)
        planned += [[]] * (ranks - len(planned))  # Lightning fails on a rank with no batch
        self.work = job.work([source for batch in planned[::ranks] for source in batch])
        return DataLoader(planned, batch_size=None, collate_fn=job.load)

    def transfer_batch_to_device(
        self, batch: Any, device: torch.device, dataloader_idx: int
    ) -> Any:
        return batch  # the job moves the pixels


class Sampling(pl.LightningModule):
    """Each rank writes its own results, so nothing is gathered."""

    def __init__(self, job: Job, data: PendingImages) -> None:
        super().__init__()
        self.job, self.data = job, data

    def setup(self, stage: str) -> None:
        follow_parent()
        self.trainer.strategy.barrier()  # under torchrun, the first rank has opened the folder

    def on_predict_start(self) -> None:
        stop_on_signals()  # Lightning's own handler would let a predict loop run to its end
        follow_parent()
        self.progress = Progress(self.job.command, self.data.work, self.trainer.is_global_zero)
        self.engine = Engine(self.device, self.progress.advance)

    def predict_step(self, batch: Batch) -> None:
        if batch:
            self.job.run(self.engine, batch)

    def on_predict_end(self) -> None:
        self.progress.close()
        self.trainer.strategy.barrier()


def check_trainer(options: dict[str, Any]) -> None:
    known = inspect.signature(pl.Trainer).parameters
    for key in options:
        require(key in known, f"unknown setting trainer.{key}: {suggest(key, known)}")


@contextmanager
def completed(job: Job, overwrite: bool) -> Iterator[bool]:
    """Does what is missing, and then holds the folder. Yields whether this process should report.

    Under torchrun or SLURM every rank runs the whole command; only the first opens the folder.
    """
    check_trainer(job.settings.run.trainer)
    rank = launched_rank()
    with ExitStack() as stack:
        pending = []
        if not rank:
            stack.enter_context(job.folder.locked())
            job.open(overwrite)
            pending = job.pending()
            job.folder.remember("pending", [source.name for source in pending])
        if pending or rank is not None:
            _predict(job, len(pending), launched=rank is not None)
        if not rank:
            missing = len(job.pending())
            require(not missing, f"{missing} images were not finished; run the command again")
        yield not rank


def _predict(job: Job, images: int, launched: bool) -> None:
    options = dict(job.settings.run.trainer)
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

    try:
        trainer = pl.Trainer(**QUIET | options)
    except (MisconfigurationException, ValueError, TypeError) as error:
        raise UserError(f"trainer: {first_line(error)}") from None
    data = PendingImages(job)
    module = Sampling(job, data)
    try:
        trainer.predict(module, datamodule=data, return_predictions=False)
    except ProcessRaisedException as error:
        mistake = re.search(r"^(?:nfcds\.errors\.\w+|OSError): (.*)", str(error), re.MULTILINE)
        raise UserError(mistake[1]) if mistake else error from None
    except ProcessExitedException as error:
        raise UserError(f"{error}; run the command again to go on") from None
    except SystemExit:  # what Lightning makes of Ctrl-C
        raise KeyboardInterrupt from None
    finally:
        for rank in multiprocessing.active_children():  # Lightning leaves spawned ranks running
            rank.kill()
        if hasattr(module, "progress"):
            module.progress.close()
