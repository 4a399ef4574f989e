"""Telling a machine that has no GPU from one whose GPU this torch cannot use."""

import os
import re
import shutil
import subprocess
from contextlib import suppress

import torch

from nfcds.errors import UserError, require

HIDDEN = ("", "-1", "NoDevFiles")  # the last is SLURM's, in a job that asked for no GPU
BUILDS = "pytorch.org/get-started lists the builds; trainer.accelerator=cpu runs without the GPU"


def refuse_an_unusable_gpu() -> None:
    """Call it when torch finds none."""
    if os.environ.get("CUDA_VISIBLE_DEVICES") in HIDDEN or not (answer := _ask_the_driver()):
        return
    require(
        "mismatch" not in answer,
        f"the NVIDIA driver is broken ({answer}): restart the machine or install the driver again; "
        "trainer.accelerator=cpu runs without the GPU",
    )
    name, _, driver = answer.rpartition(", ")
    found = f"this machine has a {name}, but torch {torch.__version__}"
    require(torch.version.cuda, f"{found} is built without CUDA: install a CUDA build. {BUILDS}")
    raise UserError(
        f"{found} needs CUDA {torch.version.cuda}, which it cannot start on the driver {driver}: "
        f"install a newer driver, or a torch that is built for an older CUDA. {BUILDS}"
    )


def require_kernels(device: torch.device) -> None:
    """A binary runs on later GPUs of its major version, and PTX on any later GPU."""
    if device.type != "cuda" or torch.version.hip:
        return
    major, minor = torch.cuda.get_device_capability(device)
    have, built = 10 * major + minor, torch.cuda.get_arch_list()
    kernels = [(kind, int(n)) for kind, n in re.findall(r"(sm|compute)_(\d+)", " ".join(built))]
    require(
        any(n <= have and (kind == "compute" or n // 10 == major) for kind, n in kernels),
        f"torch {torch.__version__} has no kernels for the {torch.cuda.get_device_name(device)} "
        f"(sm_{have}), only for {', '.join(built)}: install a build for "
        f"{'an older' if all(n > have for _, n in kernels) else 'a newer'} CUDA. {BUILDS}",
    )


def _ask_the_driver() -> str:
    """The first GPU's name and driver, or the complaint of a half-upgraded driver."""
    if not (program := shutil.which("nvidia-smi")):
        return ""
    query = [program, "--query-gpu=name,driver_version", "--format=csv,noheader"]
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(query, capture_output=True, text=True, timeout=20)
        line = done.stdout.strip().partition("\n")[0]
        # It fails on a node without GPUs that shares the GPU nodes' software.
        return line if not done.returncode or "mismatch" in line else ""
    return ""
