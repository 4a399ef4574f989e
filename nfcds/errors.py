"""Mistakes that the user can put right."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """Its message is one line that names the cause; the command line prints nothing else."""


class DivergedError(UserError):
    """Sampling gave values that are not finite."""


class BusyError(UserError):
    """Another process holds the run folder."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise UserError(message)


def suggest(wrong: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the likely one, or all of them."""
    names = sorted(known)
    close = get_close_matches(wrong, names, n=1, cutoff=0.75)
    return f"did you mean {close[0]}?" if close else f"choose from {', '.join(names)}"


def first_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[0]
