"""The command line's grammar. Nothing slow is imported here."""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import nfcds
from nfcds.errors import UserError, require, suggest

COMMANDS = {
    "restore": ("IMAGE...", "restore degraded files"),
    "evaluate": ("[IMAGE...]", "degrade clean images, restore them and score the results"),
    "sweep": ("[FILE] [IMAGE...]", "search settings, with one study per noise level"),
    "fit": ("[FILE] [IMAGE...]", "find the sampler's values by gradient descent"),
    "experiment": ("FILE [IMAGE...]", "run a table, figure or ablation"),
    "reproduce": ("IMAGE...", "run all of the paper's tables and figures, with its prior"),
    "score": ("OUTPUT... --reference IMAGE", "score anyone's outputs by our protocol"),
    "report": ("RUN...", "compare saved runs, paired by image, in one HTML file"),
    "fetch": ("[FILE]", "download the weights that these settings need, for offline nodes"),
    "sync": ("RUN...", "upload to W&B what was logged offline"),
}
SETTINGS = """\
settings, as Hydra overrides (docs/settings.md has them all):
  task=sr|denoise|deblur|inpaint|colorize|sensing|phase|hdr|jpeg|mri|tomography
  task.sigma_y=0.05   task.scale=4   task.noise=poisson   samples=16
  method=dd_nrlg|ddrm|ddnm|ddpg|idpg|diffpir|dps|pigdm|red_diff|daps
  schedule=fast|fast_unfiltered|perceptual|paper
  filter=nfcds|none   filter.r_thresh=35            prior=cifar10|celebahq   prior.source=ID
  setup=small|paper   data.size=256   data.limit=8  seed=0   trainer.devices=4   wandb.mode=online

examples:
  nfcds restore noisy.jpg --out restored task=denoise
  nfcds evaluate photos/ -m method=ddpg,diffpir filter=none,nfcds
  nfcds sweep paper photos/ --out runs/sweep
  nfcds experiment fig1
"""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see `{self.prog} --help`)")


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Beside `command`, `words` and `cfg`, each name is a keyword of the Python call."""
    if not argv or argv[0].startswith("-"):
        listing = "".join(f"  {name:<12}{about}\n" for name, (_, about) in COMMANDS.items())
        parser = _parser("nfcds", "COMMAND ...", f"{nfcds.__doc__}\n\ncommands:\n{listing}")
        parser.add_argument("--version", action="version", version=nfcds.__version__)
        parser.parse_args(argv[:1] or ["--help"])
        parser.error("name a command first")
    command = argv[0]
    require(command in COMMANDS, f"unknown command {command}: {suggest(command, COMMANDS)}")

    usage, about = COMMANDS[command]
    rest = "" if command == "sync" else " [KEY=VALUE...] [options]"
    parser = _parser(f"nfcds {command}", usage + rest, about)
    add = parser.add_argument
    add("words", nargs="*", help=argparse.SUPPRESS)
    if command not in ("fetch", "sync"):
        add("--out", type=Path, help="the run folder (default: runs/COMMAND-DIGEST)")
        add("--overwrite", action="store_true", help="replace the run that --out holds")
    if command not in ("score", "report", "sync"):
        add("--preset", type=Path, help="a sweep's best.yaml, or a run's config.yaml")
        add("--config-dir", "-cd", type=Path, help="a folder of your own Hydra group options")
    if command in ("evaluate", "sweep", "fit", "experiment"):
        add("--measured", action="append", type=Path, help="real measurements of the images")
    if command not in ("reproduce", "report", "fetch", "sync"):
        add("--cfg", choices=["job"], help="print the resolved settings and stop")
    if command in ("restore", "evaluate"):
        add("-m", "--multirun", action="store_true", help="run each combination of key=a,b,...")
    if command == "experiment":
        add("--claims-only", action="store_true", help="run only the rows that claims compare")
    if command in ("experiment", "reproduce"):
        add("--check", action="store_true", help="list the cells, the calls and the time; stop")
    if command == "score":
        add(
            "--reference",
            action="append",
            type=Path,
            required=True,
            help="a clean image, or a folder",
        )

    arguments = parser.parse_intermixed_args(argv[1:])
    arguments.command = command
    return arguments


def _parser(prog: str, usage: str, about: str) -> Parser:
    return Parser(
        prog=prog,
        usage=f"{prog} {usage}",
        description=about,
        epilog=SETTINGS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
