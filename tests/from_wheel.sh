#!/usr/bin/env bash
# Builds the wheel and runs it outside the checkout, on the dependencies of the environment in $1.
set -euo pipefail
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

"$1/pip" wheel --quiet --no-deps --wheel-dir "$folder" .
cd "$folder"
"$1/pip" install --quiet --no-deps --target site ./*.whl
export PYTHONPATH="$folder/site"
"$1/python" -c 'import nfcds, os; assert nfcds.__file__.startswith(os.environ["PYTHONPATH"])'

site/bin/nfcds evaluate --out main
test -s main/images/chelsea.png
site/bin/nfcds experiment table1 --check prior=gaussian | tail -n 2
site/bin/nfcds sweep ddpg prior=gaussian schedule.steps=2 sweep.trials=3 wandb.mode=disabled --out sweep
test -s sweep/report.html
