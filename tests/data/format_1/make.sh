#!/usr/bin/env bash
# How these folders were made: with commit 0c366b9 on Python's path, in a copy of this folder.
set -euo pipefail
export WANDB_MODE=disabled
nfcds() { python -m nfcds "$@" prior=gaussian metrics.lpips=none; }

nfcds evaluate photos schedule=paper schedule.steps=5 --out run
nfcds sweep photos schedule=paper schedule.steps=5 sweep.objective=psnr sweep.trials=4 --out study
nfcds evaluate photos task.sigma_y=0.02 --out default
nfcds evaluate photos filter=none --out unfiltered
nfcds evaluate photos filter._target_=ring.Ring filter.inner=20 --out plug_in
nfcds restore noisy task.scale=2 --out restored
nfcds experiment mine.yaml photos --out experiment
nfcds sweep photos sweep.objective=psnr sweep.trials=4 sweep.holdout=0 --out sweep
nfcds evaluate photos --preset sweep/best.yaml --out winner
