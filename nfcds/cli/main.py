"""The `nfcds` command."""

import errno
import gc
import logging
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from nfcds.cli.arguments import parse_arguments
from nfcds.errors import UserError
from nfcds.runs.processes import stop_on_signals

MODULES = {"restore": "jobs", "evaluate": "jobs"}


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)  # which a progress bar swaps while it shows


def main(argv: Sequence[str] | None = None) -> None:
    # Walking the libraries' million objects, while they load and at exit, would take two seconds.
    gc.set_threshold(50_000)
    status = run(sys.argv[1:] if argv is None else argv)
    gc.freeze()
    sys.exit(status)


def run(argv: Sequence[str]) -> int:
    """Runs a command and returns its exit status."""
    logger = logging.getLogger("nfcds")
    logger.handlers, logger.propagate = [_Notices()], False
    logger.setLevel(logging.INFO)
    logging.raiseExceptions = False  # on a full disk, each line of W&B's log would be a traceback
    try:
        stop_on_signals()
        arguments = parse_arguments(argv)
        sys.path.append(str(Path.cwd()))  # for plug-ins
        module = MODULES.get(arguments.command, arguments.command)
        import_module(f"nfcds.cli.{module}").run(arguments)
    except UserError as error:
        return _fail(str(error))
    except OSError as error:
        full = error.errno in (errno.ENOSPC, errno.EDQUOT)
        return _fail(f"{error}; make room and run the command again" if full else str(error))
    except KeyboardInterrupt:
        return _fail("stopped; run the same command to go on", 130)
    return 0


def _fail(message: str, status: int = 1) -> int:
    message = re.sub(r"(://[^:/\s]*:)\S*@", r"\1***@", " ".join(message.split("\n")))
    print(f"nfcds: {message}", file=sys.stderr)
    return status
