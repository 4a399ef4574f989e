"""Restored photos as a report: each beside the file that it was made from."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from nfcds.figures.contents import Contents
from nfcds.figures.model import Answer, Group, Pictures, Report, Row, Take
from nfcds.results.restored import Restored
from nfcds.results.run import made_by
from nfcds.runs.folder import RunFolder
from nfcds.runs.record import read_record


def albums(title: str, found: Mapping[str, Restored]) -> Contents:
    rows = [Row(label, (take := _take(each)).scores, [take]) for label, each in found.items()]
    tables = pd.concat({label: each.table for label, each in found.items()}, names=["run"])
    details = tables.reset_index("run", drop=len(found) == 1).fillna("")
    done, total = len(details), sum(len(each.names) for each in found.values())
    answer = Answer(f"{done:,} restored, with no references to score them by.", details=details)
    progress = f"{done:,} of {total:,} images are done" * (done < total)
    report = Report(title, [], [Group("", rows, "")], answer, progress=progress)
    record = read_record(RunFolder(next(iter(found.values())).path))
    return Contents(replace(report, commands=made_by(record)))


def _take(album: Restored) -> Take:
    results = album.results
    ranges = {name: result["range"] for name, result in results.items() if result.get("data")}
    files = {
        "measurement": {
            name: result["input"] for name, result in results.items() if "input" in result
        },
        "result": {name: result.get("file", f"{name}.png") for name, result in results.items()},
    }
    pictures = {k: Pictures(album.path, v, ranges) for k, v in files.items() if v or k == "result"}
    return Take(None, pd.DataFrame(index=list(results)), pictures)
