"""All that talks to W&B's server. It runs as a script, so that it can be ended at any moment.

    python wandb_errands.py SECONDS login | workspace FILE | sync RUN...

The answer, or else the cause of the failure, is the last line of its output.
"""

import os
import pickle
import sys
import threading
from pathlib import Path


def login() -> str:
    """The address of the account's own entity."""
    import wandb

    if not wandb.login(prompt=False, verify=False):
        raise ValueError("no API key is set up: run `wandb login`")
    api = wandb.Api(timeout=10)
    return f"{wandb.setup().settings.app_url}/{api.default_entity}"


def workspace(file: str) -> str:
    return pickle.loads(Path(file).read_bytes()).save().url


def sync(*runs: str) -> str:
    from wandb.cli.cli import cli

    cli.main(["sync", *runs], standalone_mode=False)
    return ""


def main(seconds: str, errand: str, *arguments: str) -> int:
    # The command that started it may have been killed.
    timer = threading.Timer(float(seconds), os._exit, [1])
    timer.daemon = True
    timer.start()
    try:
        print(globals()[errand](*arguments))
    except Exception as error:
        told = " ".join(str(error).split()) or type(error).__name__
        # W&B blames its own service, which is waiting for the server.
        print("its server did not answer" if "did not respond in time" in told else told)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
