"""A 20-trial sweep's wall time while the tests' stand-in for W&B works, fails or hangs.

python benchmarks/wandb_outage.py
"""

import os
import runpy
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

STAND_IN = runpy.run_path(str(Path(__file__).parents[1] / "tests/reports/wandb_server.py"))
SWEEP = [sys.executable, "-m", "nfcds", "sweep", "prior=gaussian", "sweep.trials=20", "--out", "s"]
TROUBLES = {
    "offline": None,
    "works": lambda operation: None,
    "answers 500": lambda operation: 500,
    "hangs": lambda operation: "hang",
    "hangs after the login": lambda operation: operation == "UpsertBucket" and "hang",
}

for name, trouble in TROUBLES.items():
    server = STAND_IN["StandIn"]()
    server.trouble = trouble
    with TemporaryDirectory() as work:
        own = {"WANDB_BASE_URL": server.url, "WANDB_API_KEY": STAND_IN["KEY"]}
        own |= {key: f"{work}/{key}" for key in ("NETRC", "WANDB_CONFIG_DIR", "WANDB_CACHE_DIR")}
        words, start = [*SWEEP, f"wandb.mode={'online' if trouble else 'offline'}"], time.time()
        subprocess.run(words, cwd=work, env=os.environ | own, check=True, capture_output=True)
        files = sorted(path.name for path in Path(work, "s").glob("[!.]*.*"))
        print(f"{name}: {time.time() - start:.0f} s, and wrote {' '.join(files)}", flush=True)
    server.close()
