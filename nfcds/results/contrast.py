"""All that differs between the rows of a comparison."""

from collections.abc import Collection, Mapping

from nfcds.config.options import options
from nfcds.config.overrides import GROUPS, Overrides
from nfcds.config.parts import Part
from nfcds.config.run_settings import RUN_DEFAULTS
from nfcds.figures.model import overrides_text


def contrasts(rows: Mapping[str, Overrides]) -> dict[str, str]:
    """`differing`, as `key=value` text."""
    return {label: overrides_text(values) for label, values in differing(rows).items()}


def differing(rows: Mapping[str, Overrides], also: Collection[str] = ()) -> dict[str, Overrides]:
    """For each row, its value of every setting on which the rows disagree.

    A setting that only some rows have, such as a mask's radius, is shown unless it is at its
    default in all of them, and not among `also`.
    """
    filled = {label: _defaults(values) | values for label, values in rows.items()}
    shown = []
    for key in dict.fromkeys(key for values in rows.values() for key in values):
        held = [values for values in filled.values() if key in values]
        disagree = any(values[key] != held[0][key] for values in held)
        partial = len(held) < len(rows) and " " not in key
        unusual = partial and (key in also or _defaults(held[0]).get(key, ...) != held[0][key])
        if disagree or unusual:
            shown.append(key)
    if "prior" in shown:
        shown = [key for key in shown if key != "the prior's revision"]
    shown.sort(key=lambda key: key not in GROUPS)
    return {
        label: {key: values[key] for key in shown if key in values}
        for label, values in filled.items()
    }


def _defaults(values: Overrides) -> Overrides:
    """Those of built-in parts alone: reading a folder never runs a plug-in's code."""
    parts = (Part.chosen(g, values[g]) for g in GROUPS if values.get(g) in options(g))
    found = {f"{part.group}.{k}": v for part in parts for k, v in part.defaults.items()}
    return RUN_DEFAULTS | found
