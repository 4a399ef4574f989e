"""Restoration as a LightningModule, for your own Trainer and DataLoader."""

from collections.abc import Mapping
from typing import Any

import pytorch_lightning as pl
import torch
from torch import Tensor

from nfcds.api.images import restore_with, restoring_spec
from nfcds.errors import require
from nfcds.execution.engine import Engine


class Restorer(pl.LightningModule):
    """Takes the settings of `nfcds.restore`, and predicts a restored batch from a degraded one.

        pl.Trainer(devices=4).predict(Restorer("sr", scale=4), loader)

    A batch is a tensor (N, C, H, W) on the [0, 1] scale, or a tuple or dictionary whose first
    tensor is. Each image has its own random draws, whatever the batch size, order and devices.
    They are keyed by its index in the dataset, or by the batch's `name` entry if it has one.
    """

    def __init__(self, *words: Any, **keywords: Any) -> None:
        super().__init__()
        self.spec = restoring_spec(*words, **keywords)

    def on_predict_start(self) -> None:
        self._engine, self._counted = Engine(self.device), 0

    def on_predict_end(self) -> None:
        del self._engine

    def predict_step(self, batch: Any, batch_idx: int, dataloader_idx: int = 0) -> Tensor:
        fields = batch.values() if isinstance(batch, Mapping) else batch
        fields = [batch] if isinstance(batch, Tensor) else list(fields)
        tensors = [field for field in fields if isinstance(field, Tensor) and field.ndim == 4]
        require(tensors, "a batch must be, or hold, a tensor of the shape (N, C, H, W)")
        count = len(tensors[0])
        named = batch.get("name") if isinstance(batch, Mapping) else None
        names = [str(name) for name in named or self._indices(count, batch_idx, dataloader_idx)]
        with torch.inference_mode(False):  # guidance may need gradients
            return restore_with(self._engine, self.spec, tensors[0].clone(), names)

    def _indices(self, count: int, batch_idx: int, dataloader_idx: int) -> list[str]:
        """Lightning notes them for a DataLoader. A stream's images are counted on each rank."""
        loaders: Any = self.trainer.predict_dataloaders
        loaders = list(loaders.values()) if isinstance(loaders, Mapping) else loaders
        loader = (
            loaders[dataloader_idx]
            if isinstance(loaders, list | tuple)
            and isinstance(loaders[0], torch.utils.data.DataLoader)
            else loaders
        )
        seen = getattr(getattr(loader, "batch_sampler", None), "seen_batch_indices", ())
        if batch_idx < len(seen) and len(set(seen[batch_idx])) == count:
            prefix = f"{dataloader_idx}/" if dataloader_idx else ""
            return [f"{prefix}{index}" for index in seen[batch_idx]]
        first, self._counted, ranks = self._counted, self._counted + count, self.trainer.world_size
        return [str(i * ranks + self.global_rank) for i in range(first, self._counted)]
