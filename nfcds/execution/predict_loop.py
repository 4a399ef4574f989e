"""One worker's pieces as the steps of a Lightning predict loop, to which `trainer.*` applies."""

import inspect
import tempfile
import warnings
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import pytorch_lightning as pl
import torch
from pytorch_lightning.plugins.environments import LightningEnvironment
from pytorch_lightning.utilities.exceptions import MisconfigurationException

from nfcds.errors import UserError, first_line, require, suggest
from nfcds.execution.surroundings import keeping_variables, quiet, signal_restorer

VARIABLES = ("WORLD_SIZE", "CUDA_DEVICE_ORDER", "CUBLAS_WORKSPACE_CONFIG")  # which it changes
QUIET: dict[str, Any] = {
    "logger": False,
    "enable_checkpointing": False,
    "enable_progress_bar": False,
    "enable_model_summary": False,
    "inference_mode": False,  # guidance may need gradients
}


class Steps(pl.LightningModule):
    """A piece is taken only when its step begins, so the batches themselves are empty."""

    def __init__(self, steps: Iterator[None], restore_signals: Callable[[], None]) -> None:
        super().__init__()
        self.steps, self.restore_signals, self.finished = steps, restore_signals, False

    def predict_dataloader(self) -> Iterator[int]:
        while not self.finished:
            yield 0

    def on_predict_start(self) -> None:
        self.restore_signals()  # Lightning's own handler would let a predict loop run to its end

    def predict_step(self, batch: int) -> None:
        with torch.enable_grad():  # as outside Lightning: the sampler decides
            self.finished = next(self.steps, True) is True


def check_names(options: Mapping[str, Any]) -> None:
    known = inspect.signature(pl.Trainer).parameters
    for key in options:
        require(key in known, f"unknown setting trainer.{key}: {suggest(key, known)}")


def check_options(options: Mapping[str, Any], device: torch.device) -> None:
    with _trainer(options, device):
        pass


def predict(steps: Iterator[None], options: Mapping[str, Any], device: torch.device) -> None:
    restore_signals = signal_restorer()
    try:
        with _trainer(options, device) as trainer:
            trainer.predict(Steps(steps, restore_signals), return_predictions=False)
    except SystemExit as error:
        if isinstance(error.__context__, KeyboardInterrupt):  # what Lightning makes of Ctrl-C
            raise KeyboardInterrupt from None
        raise
    finally:
        restore_signals()


@contextmanager
def _trainer(options: Mapping[str, Any], device: torch.device) -> Iterator[pl.Trainer]:
    """Under SLURM, Lightning would load any `hpc_ckpt_*.ckpt` in its root, so that is empty."""
    with (
        quiet("pytorch_lightning", "lightning_fabric"),
        warnings.catch_warnings(),
        keeping_variables(*VARIABLES),
        tempfile.TemporaryDirectory() as root,
    ):
        warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
        alone: dict[str, Any] = {
            "accelerator": device.type,
            "devices": [device.index] if device.type == "cuda" else 1,
            "plugins": [LightningEnvironment()],
            "default_root_dir": root,
        }
        try:
            trainer = pl.Trainer(**QUIET | alone | dict(options))
        except (MisconfigurationException, ValueError, TypeError) as error:
            raise UserError(f"trainer: {first_line(error)}") from None
        yield trainer
