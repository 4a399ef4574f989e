import subprocess
import sys
from pathlib import Path

import pytest
import pytorch_lightning as pl
import torch
from torch.utils.data import DataLoader, IterableDataset, TensorDataset

import nfcds

SAME = torch.rand(1, 3, 8, 8, generator=torch.Generator().manual_seed(0)).repeat(5, 1, 1, 1)
SETTINGS = {"prior": "gaussian", "sigma_y": 0, "scale": 2}
TWO_RANKS = """
import pytorch_lightning as pl, torch, nfcds

class Save(pl.callbacks.BasePredictionWriter):
    def write_on_batch_end(self, trainer, module, images, indices, *_):
        for index, image in zip(indices, images):
            torch.save(image, f"{index}.pt")

restorer = nfcds.lightning.Restorer("sr", prior="gaussian", sigma_y=0, scale=2)
loader = torch.utils.data.DataLoader(torch.load("same.pt"), batch_size=2)
pl.Trainer(accelerator="cpu", devices=2, logger=False, callbacks=[Save()]).predict(restorer, loader)
"""


class Stream(IterableDataset):
    def __iter__(self):
        return iter(SAME)


def predict(data, *words, batch_size=2, **settings):
    trainer = pl.Trainer(accelerator="cpu", logger=False, enable_progress_bar=False)
    restorer = nfcds.lightning.Restorer(*words, **SETTINGS | settings)
    return torch.cat(trainer.predict(restorer, DataLoader(data, batch_size)))


@pytest.mark.parametrize(
    "data",
    [
        SAME,
        TensorDataset(SAME, torch.zeros(5)),
        [{"label": "cat", "image": x} for x in SAME],
        Stream(),
    ],
)
@pytest.mark.parametrize("batch_size", [1, 3])
def test_each_image_has_its_own_noise_whatever_the_batches(data, batch_size):
    restored = predict(data, "sr", batch_size=batch_size)
    torch.testing.assert_close(restored, nfcds.restore(SAME, **SETTINGS))
    assert torch.pdist(restored.flatten(1)).min() > 0.01


def test_names_key_the_noise():
    names = list("edcba")
    restored = predict([{"image": x, "name": name} for x, name in zip(SAME, names, strict=True)])
    torch.testing.assert_close(restored, nfcds.restore(SAME, names=names, **SETTINGS))


def test_gradients_work_under_a_default_trainer(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "examples")
    words = ("method._target_=dps.DPS", "schedule=paper", "schedule.steps=3")
    torch.testing.assert_close(predict(SAME, *words), nfcds.restore(SAME, *words, **SETTINGS))


def test_two_ranks_give_the_pixels_of_one():
    torch.save(SAME, "same.pt")
    Path("script.py").write_text(TWO_RANKS)
    subprocess.run([sys.executable, "script.py"], check=True, capture_output=True)
    restored = torch.stack([torch.load(f"{i}.pt") for i in range(5)])
    torch.testing.assert_close(restored, nfcds.restore(SAME, **SETTINGS))
