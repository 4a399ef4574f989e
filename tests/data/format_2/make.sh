#!/usr/bin/env bash
# How these folders were made: with version 0.2.0, in this folder.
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
nfcds fit photos schedule.steps=2 fit.iterations=3 sweep.holdout=0 --out fit
nfcds evaluate photos --preset fit/best.yaml --out fitted
nfcds evaluate photos task.scale=3 task.sigma_y=0.3 schedule.steps=20 --out safe
nfcds evaluate photos task.kernel=nearest --out aliased

# Pages and figures are large, and are made again from the rest.
find . \( -name report.html -o -name '*.pdf' -o -name lock -o -name '*.turn' -o -name '*.write' \) -delete
python - <<'PYTHON'  # takes this folder's path out of each config.yaml, with a receipt
from pathlib import Path
from nfcds.digests import file_digest
from nfcds.runs.folder import RunFolder

for path in Path().rglob("config.yaml"):
    path.write_text(path.read_text().replace(f"{Path.cwd()}/", ""))
    RunFolder(path.parent).vouch(path.name, file_digest(path))
PYTHON
