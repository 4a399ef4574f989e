"""Reading what earlier releases stored. Nothing else knows of older formats."""

import csv
import re
import shutil
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from nfcds.config.options import options
from nfcds.config.overrides import GROUPS, SHAPING, Overrides, flatten
from nfcds.config.parts import Part
from nfcds.config.rows import Row, first_match
from nfcds.config.run_settings import deciding
from nfcds.digests import digest, file_digest
from nfcds.metrics.scores import SCORES
from nfcds.runs.folder import RunFolder, folder_names, result_key

FORMAT_VERSION = 2
UNKNOWN = "unknown"
"""A stored value that agrees with any."""

RECIPE = ("task", "method", "filter", "schedule")
CLASSES = {
    "filter": {"Unfiltered": "none", "NFCDS": "nfcds", "LowPass": "low_pass", "Flat": "flat"},
    "method": {"DDNRLG": "dd_nrlg", "DDRM": "ddrm", "DDNM": "ddnm", "DDPG": "ddpg"}
    | {"IDPG": "idpg", "DiffPIR": "diffpir", "DDIM": "ddim"},
}
THEN = {"data.grey": "rgb"}
FIGURES = {"fig1": "trajectories", "fig2": "trajectories", "fig3": "spectra", "fig4": "methods"}


def upgrade_record(stored: dict[str, Any], folder: RunFolder) -> dict[str, Any]:
    if stored["format_version"] == FORMAT_VERSION:
        return stored
    record = {key: stored[key] for key in ("command", "id", "inputs")}
    settings = stored["settings"]
    match stored["command"]:
        case "experiment":
            return record | _experiment(settings, folder)
        case "sweep":
            return record | _sweep(stored, folder)
        case "score" | "report":
            return record | {"fixed": settings}
    return record | {"specs": {"": _spec(settings | _precision(folder))}}


def upgrade_preset(content: dict[str, Any]) -> dict[str, Any]:
    """A `best.yaml` gets the rows that its other values came from."""
    if content.get("format_version") != 1:
        return content
    overrides = content.get("overrides", {})
    targets = {g: overrides[f"{g}._target_"] for g in RECIPE if f"{g}._target_" in overrides}
    plug_ins = {g: path for g, path in targets.items() if not path.startswith("nfcds.")}
    shaped = "filter" not in plug_ins or Part.chosen("filter", "none", plug_ins["filter"]).kind
    values, table = [], []
    for entry in content.get("values", []):
        names = entry.get("when", {})
        values.append(entry | {"when": names | plug_ins})
        if set(names) == set(RECIPE):
            rows = [
                r for r in _table() if r.matches(names, {"task.scale": r.when.get("task.scale")})
            ]
            table += [_narrowed(row, names | plug_ins, bool(shaped)) for row in rows]
    overrides = {k: v for k, v in overrides.items() if k not in (f"{g}._target_" for g in targets)}
    overrides |= {f"{group}._target_": path for group, path in plug_ins.items()}
    return content | {"format_version": 2, "overrides": overrides, "values": values, "table": table}


def upgrade_config(content: dict[str, Any]) -> dict[str, Any]:
    """A `config.yaml` gets names for import paths, and the list of what had been asked for."""
    if "format_version" in content:
        return content
    flat = flatten(content)
    named, row = _named(flat), _row(flat)
    sections = {group: {"name": named[group]} for group in GROUPS if group in content}
    for key, value in named.items():
        group, _, name = key.partition(".")
        if group in sections and name:
            sections[group][name] = value
    level = flat.get("task.sigma_y")
    filled = row.values(level) if row and isinstance(level, int | float) else {}
    for group in (group for group in RECIPE if named.get(group) in options(group)):
        filled = flatten({group: Part.chosen(group, named[group]).defaults}) | filled
    given = [key for key, value in named.items() if value != _like(value, filled.get(key, ...))]
    return content | sections | {"format_version": FORMAT_VERSION, "given": given}


def upgrade_logged(stored: dict[str, Any], wanted: dict[str, Any]) -> dict[str, Any]:
    """The options of a logged W&B run. In format 1, an online run left nothing to send."""
    return (
        wanted
        if stored.get("mode") == "online"
        else {k: v for k, v in stored.items() if k != "mode"}
    )


def upgrade_receipts(folder: RunFolder) -> None:
    """Format 1 listed the names that it meant to write, but not what it wrote.

    A picture is taken as its own if the image was finished and the encoding is still ours. Other
    files cannot be told from an edited copy, so each is kept under `.nfcds/format_1`.
    """
    if not (folder.state / "owned.json").exists():
        return
    stored = folder.recall("run") or {}
    finished = {name for name in stored.get("inputs", ()) if folder.recall(result_key(name))}
    for name in folder.recall("owned") or ():
        path, restore = folder.path / name, stored.get("command") == "restore"
        if path.is_symlink() or not path.is_file():
            continue
        if restore or "/" in name:
            image = (name if restore else name.partition("/")[2]).rpartition(".")[0]
            ours = _our_png(path) if path.suffix == ".png" else True
            if not ours or (restore and image not in finished):
                continue
        else:
            (folder.state / "format_1").mkdir(exist_ok=True)
            shutil.copyfile(path, folder.state / "format_1" / name)
        folder.vouch(name, file_digest(path))
    if stored.get("format_version") == 1:  # an experiment's record is made from the list
        folder.remember("run", upgrade_record(stored, folder) | {"format_version": FORMAT_VERSION})
    folder.forget("owned")


def _our_png(path: Path) -> bool:
    """We compressed at zlib's level 3, which its header tells from the usual 6 and 9."""
    return path.read_bytes().partition(b"IDAT")[2][1:2] == b"\x5e"


@cache
def _table() -> list[Row]:
    text = (files("nfcds.runs") / "format_1.yaml").read_bytes()
    return [Row(**row) for row in yaml.load(text, yaml.CSafeLoader)["table"]]


def _named(flat: Overrides) -> Overrides:
    """Built-in parts by name alone, and plug-ins by their path."""
    named = dict(flat)
    for group in GROUPS:
        path = str(flat.get(f"{group}._target_", ""))
        if path.startswith("nfcds."):
            del named[f"{group}._target_"]
            named[group] = CLASSES.get(group, {}).get(path.rpartition(".")[2], flat[group])
        elif path:
            named[group] = path
    return named


def _row(flat: Overrides) -> Row | None:
    """Plug-ins had the values of the option that they replaced, but filters had no shaping."""
    scale = {"task.scale": flat.get("task.scale", 1)}
    if not all(group in flat for group in RECIPE):
        return None
    row = first_match(_table(), {group: flat[group] for group in RECIPE} | scale) or Row()
    names = {group: _named(flat)[group] for group in RECIPE}
    return Row(**_narrowed(row, names | scale, shaped="filter.gain_slope" in flat))


def _narrowed(row: Row, names: Mapping[str, Any], shaped: bool) -> dict[str, Any]:
    def kept(values: Overrides) -> Overrides:
        return {
            k: v for k, v in values.items() if shaped or k.removeprefix("filter.") not in SHAPING
        }

    levels = {level: kept(values) for level, values in row.sigma_y.items()}
    return {"when": row.when | dict(names), "set": kept(row.set), "sigma_y": levels}


def _spec(flat: Overrides) -> dict[str, Any]:
    notes = {key: value for key, value in flat.items() if " " in key}
    if "the preset" in notes:
        notes["the preset"] = "none" if notes["the preset"] == digest([], 6) else UNKNOWN
    row = _row(flat) or Row()
    row.set |= THEN
    notes |= {"task.mask_marks": UNKNOWN} if "task.mask" in flat else {}
    return {"settings": deciding(_named(flat)) | THEN | notes, "row": row.as_dict()}


def _like(value: Any, filled: Any) -> Any:
    """An interpolated count was rounded."""
    return round(filled) if type(value) is int and type(filled) is float else filled


def _precision(folder: RunFolder) -> Overrides:
    with suppress(OSError, yaml.YAMLError, KeyError, TypeError):
        config = yaml.safe_load((folder.path / "config.yaml").read_bytes())
        return {"trainer.precision": config["trainer"]["precision"]}
    return {}


def _rows_of(path: Path) -> list[dict[str, str]]:
    lines = path.read_text(encoding="utf-8").splitlines() if path.is_file() else []
    return [{k: v.removeprefix("'") for k, v in row.items()} for row in csv.DictReader(lines)]


def _experiment(settings: Overrides, folder: RunFolder) -> dict[str, Any]:
    first = {key: value for key, value in settings.items() if not key.startswith("the cell ")}
    changes = {k.removeprefix("the cell "): v for k, v in settings.items() if k not in first}
    places = [label.rsplit(" / ", 2) for label in changes]
    rows, columns = (list(dict.fromkeys(place[i] for place in places)) for i in (0, 1))
    row_folders, column_folders = folder_names(rows), folder_names(columns)

    name = next((n[:-4] for n in folder.recall("owned") or () if n.endswith(".tex")), "table")
    lines = _rows_of(folder.path / f"{name}.csv") if name != "verdicts" else []
    cells = []
    for row, column, seed in places:
        i, j = rows.index(row), columns.index(column)
        line = lines[j * len(rows) + i] if len(lines) == len(rows) * len(columns) else {}
        published = {k.partition(" ")[2]: v for k, v in line.items() if k.startswith("published ")}
        place = f"cells/{row_folders[i]}/{column_folders[j]}/{seed}"
        cells.append({"row": row, "column": column, "place": place, "published": published})

    keys = ("claim", "row", "against", "score", "margin")
    verdicts = _rows_of(folder.path / "verdicts.csv") if name != "verdicts" else []
    claims = dict.fromkeys(tuple(line[key] for key in keys) for line in verdicts)
    layout = {
        "name": name,
        "figure": FIGURES.get(name, "scores"),
        "show": [key for key in (lines[0] if lines else ()) if key.startswith(GROUPS)],
        "claims": [dict(zip(keys, claim, strict=True)) for claim in claims],
        "cells": cells,
    }
    return {"specs": {n: _spec(first | own) for n, own in changes.items()}, "layout": layout}


def _sweep(stored: dict[str, Any], folder: RunFolder) -> dict[str, Any]:
    settings = stored["settings"]
    fixed = {key: value for key, value in settings.items() if " of study " not in key}
    specs = {}
    for i, name in enumerate(settings["studies"], 1):
        ending = f" of study {i}"
        own = {k.removesuffix(ending): v for k, v in settings.items() if k.endswith(ending)}
        space = {k.removeprefix("space."): own.pop(k) for k in list(own) if k.startswith("space.")}
        fixed[f"the space of {name}"] = space
        fixed[f"the references of {name}"] = list(own.pop("the references"))
        specs[name] = _spec(own)

    identity = {key: stored[key] for key in ("format_version", "command", "settings", "inputs")}
    held_out = int(len(stored["inputs"]) * settings["sweep.holdout"])
    layout: dict[str, Any] = {"key": digest(identity, 8), "held_out": held_out}
    checks = _rows_of(folder.path / "confirmation.csv")
    layout["winners"] = {line["study"]: int(line["winner"]) for line in checks}
    with suppress(OSError):
        page = (folder.path / "report.html").read_text(encoding="utf-8")
        numbers = map(int, re.findall(r"The winner is trial (\d+):", page))
        layout["winners"] |= dict(zip(settings["studies"], numbers, strict=False))
        layout["rule"] = "".join(re.findall(r"The winner has (.*?)\. Differences", page))
        named = [name for name, score in SCORES.items() if score.title in layout["rule"]]
        layout["margins"] = dict.fromkeys(named[:1], 0)
        layout["baseline"] = next(iter(re.findall(r"held-out PSNR against (.*?)<", page)), "")
    table = [row.as_dict() | {"set": row.set | THEN} for row in _table()]
    return {"specs": specs, "fixed": fixed, "table": table, "layout": layout}
