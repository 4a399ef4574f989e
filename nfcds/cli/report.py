"""`nfcds report`."""

from argparse import Namespace
from pathlib import Path

from nfcds.errors import require
from nfcds.reports.page import render
from nfcds.reports.tables import show
from nfcds.runs.folder import Identity, RunFolder
from nfcds.studies.comparison import compare, find_runs


def run(arguments: Namespace) -> None:
    require(not arguments.overrides, f"no such run folder: {' '.join(arguments.overrides)}")
    require(arguments.paths, "name the run folders to compare")
    runs = find_runs([Path(path) for path in arguments.paths])
    sections = compare(runs)
    page = render("Comparison", sections)

    out = arguments.out
    if out and out.suffix.lower() == ".html":
        require(arguments.overwrite or not out.exists(), f"{out} exists: add --overwrite")
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_text(page, encoding="utf-8")
    else:
        identity = Identity(
            "report", {"the runs": [str(r.path.resolve()) for r in runs.values()]}, {}
        )
        folder = RunFolder(out or identity.default_out())
        with folder.locked():
            folder.adopt(identity, arguments.overwrite)
            folder.claim(["report.html"])
            out = folder.write("report.html", page)
    for section in sections:
        for table in section.tables:
            show(table)
    print(f"The report is {out}")
