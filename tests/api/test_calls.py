import inspect
import io
import logging
import multiprocessing
import os
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import matplotlib
import pandas as pd
import pytest
import torch
from diffusers import UNet2DModel
from hydra import compose, initialize
from PIL import Image

import nfcds
from nfcds.metrics import scores
from nfcds.priors.gaussian import GaussianPrior

QUICK = ("prior=gaussian", "metrics.lpips=none", "schedule.steps=2")
SEARCH = ("sweep.objective=psnr", "sweep.trials=4")


def test_each_call_returns_frames_and_figures_and_loads_again(cli, photos):
    run = nfcds.evaluate(photos(3), *QUICK, {"task": "denoise"}, sigma_y=0.2, out="a")
    cli("evaluate", "photos", *QUICK, "task=denoise", "task.sigma_y=0.2", "--out", "b")
    assert list(run.metrics["image"]) == ["00", "01", "02"]
    pd.testing.assert_frame_equal(run.metrics, nfcds.load("b").metrics)

    runs = nfcds.evaluate("photos", *QUICK, "seed=0,1", multirun=True, out="m")
    sweep = nfcds.sweep("photos", *QUICK, *SEARCH, out="s")
    experiment = nfcds.experiment("table3", "photos", *QUICK, "task=sr", out="e")
    assert (len(runs.metrics), len(sweep.trials), len(experiment.metrics)) == (6, 4, 6)
    for found, frame in ((runs, "metrics"), (sweep, "winners"), (experiment, "table")):
        pd.testing.assert_frame_equal(getattr(nfcds.load(found.path), frame), getattr(found, frame))
    report = nfcds.report(run, "b")
    assert report.runs.differences["PSNR"][0].startswith("+0.00") and report.path.is_file()
    for found in (run, runs, sweep, experiment, report):
        assert Image.open(io.BytesIO(found.figure()._repr_png_())).convert("L").getextrema()[0] < 99


def test_the_callers_process_is_left_alone(monkeypatch):
    def state():
        loggers = [logging.getLogger(n).level for n in ("pytorch_lightning", "optuna", "nfcds")]
        handlers = [signal.getsignal(number) for number in signal.valid_signals()]
        random = torch.get_rng_state().tolist()
        return (
            handlers,
            dict(matplotlib.rcParams),
            dict(os.environ),
            list(sys.path),
            loggers,
            random,
        )

    nfcds.sweep(*QUICK, *SEARCH), nfcds.evaluate(*QUICK)  # what importing does is the libraries'
    child = multiprocessing.get_context("fork").Process(target=time.sleep, args=(600,))
    child.start()
    previous = signal.signal(signal.SIGTERM, lambda *_: None)
    try:
        with initialize(version_base="1.3"), matplotlib.rc_context({"font.size": 21}):
            before = state()
            nfcds.evaluate(*QUICK, "trainer.accelerator=cpu", "trainer.devices=2", seed=1)
            nfcds.evaluate(*QUICK, "wandb.mode=offline", seed=2).figure()
            nfcds.report(nfcds.sweep(*QUICK, *SEARCH, seed=1))
            nfcds.experiment("table3", *QUICK, "task=sr")
            assert state() == before and child.is_alive()
            assert compose(overrides=["+a=1"]).a == 1
    finally:
        child.kill()
        signal.signal(signal.SIGTERM, previous)


def test_a_changed_object_is_another_run():
    def scaled(factor):
        return lambda noise, step: factor * noise

    @dataclass
    class Scaled:
        factor: float

        def __call__(self, noise, step):
            return self.factor * noise

    for make in (scaled, Scaled):
        first, same, other = (nfcds.evaluate(*QUICK, filter=make(f)) for f in (0.5, 0.5, 2))
        assert first.path == same.path != other.path
        assert first.summary["psnr"] > other.summary["psnr"]
    with pytest.raises(nfcds.UserError, match="objects that a module defines"):
        nfcds.evaluate(*QUICK, "trainer.accelerator=cpu", "trainer.devices=2", filter=scaled(3))


def test_a_prior_of_ones_own_is_used_as_it_is_and_resumes():
    class Mine(GaussianPrior):
        pass

    prior = Mine(variance=0.1)
    run = nfcds.evaluate(*QUICK[1:], prior=prior)
    assert prior.calls == 2 and nfcds.evaluate(*QUICK[1:], prior=prior).path == run.path
    assert run.summary["psnr"] == nfcds.evaluate(*QUICK, "prior.variance=0.1").summary["psnr"]


def test_weights_that_are_overwritten_in_place_are_read_again(tiny_unet):
    network, y = UNet2DModel.from_pretrained(tiny_unet / "unet"), torch.rand(3, 4, 4)
    results = []
    for _ in range(2):
        torch.nn.init.normal_(network.conv_out.weight, std=0.01)
        network.save_pretrained("weights")
        results.append(nfcds.restore(y, prior={"source": "weights"}, steps=1, sigma_y=0))
    assert not torch.equal(*results)


def test_an_unreadable_image_raises_with_the_others_results(photos):
    (photos(2) / "01.png").write_text("no picture")
    with pytest.raises(nfcds.UnreadableError, match=r"01\.png") as raised:
        nfcds.evaluate("photos", *QUICK)
    assert len(raised.value.result.metrics) == 1


def test_a_score_is_added_in_one_place(cli, monkeypatch):
    old = nfcds.evaluate(*QUICK)
    worst = scores.Score("Worst", lambda _, a, b: (a - b).abs().amax((1, 2, 3)), False)
    monkeypatch.setitem(scores.SCORES, "worst", worst)
    Path("e.yaml").write_text(
        "rows: {a: [], b: [filter=none]}\nclaims: [{claim: c, row: a, against: b, score: worst}]"
    )
    run = nfcds.evaluate(*QUICK, seed=1)
    assert 0 < run.summary["worst"] < 1 and "Worst" in cli("report", old.path, run.path).out
    assert nfcds.experiment("e.yaml", *QUICK).verdicts["images"][0] == 4
    sweep = nfcds.sweep(*QUICK, "sweep.objective=worst", "sweep.trials=4")
    assert sweep.winner(sweep.studies[0])["worst"] == sweep.trials["worst"].min()


def test_an_objects_own_setting_can_be_swept(root, monkeypatch):
    monkeypatch.syspath_prepend(root / "examples")
    from my_filter import Ring

    Path("s.yaml").write_text("space: {filter.inner: [10, 90]}")
    sweep = nfcds.sweep("s.yaml", *QUICK, *SEARCH, "sweep.holdout=0", filter=Ring(outer=150))
    run = nfcds.evaluate(
        *QUICK, "filter._target_=my_filter.Ring", "filter.outer=150", "filter.inner=90"
    )
    assert run.summary["psnr"] == pytest.approx(sweep.trials.set_index("filter.inner")["psnr"][90])


def test_every_public_call_shows_its_signature():
    public = [getattr(nfcds, name) for name in nfcds.__all__]
    shown = [inspect.signature(each) for each in public if inspect.isfunction(each)]
    assert len(shown) > 10
