"""The page as one file of HTML."""

import base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache
from importlib.metadata import version
from importlib.resources import files as package_files
from pathlib import Path
from tempfile import NamedTemporaryFile

import vl_convert
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from platformdirs import user_cache_path

import nfcds
from nfcds.figures.contents import Contents
from nfcds.figures.standings import INTERVAL, MARKS
from nfcds.reports.explorer.payload import Payload, address
from nfcds.reports.paper import paper_tables

FILES = {
    "best.yaml": "The sweep's choices, as a preset.",
    "config.yaml": "Every setting of the run. It serves as a preset too.",
    "confirmation.csv": "The winners minus their references, on the held-out images.",
    "metrics.csv": "The scores of each image.",
    "results.csv": "The scores of each row, setting and seed.",
    "summary.json": "The means, the protocol and the time.",
    "trials.csv": "Every trial.",
    "verdicts.csv": "The claims and their verdicts.",
    "*_intervals.tex": "The table for LaTeX, with the paired differences and their intervals.",
    "*.tex": "The table for LaTeX.",
    "*.md": "The table in Markdown.",
    "*.csv": "The table, with a line per setting and row.",
    "*.pdf": "The main figure, as a vector file.",
}
ASSETS = package_files("nfcds.reports.explorer")


def render(
    contents: Contents, home: Path, folders: Sequence[Path], figures: bool, live: bool
) -> str:
    """The page for the folder `home`.

    Args:
        folders: Whose files it offers.
        figures: Whether `home` has the charts' vector files.
        live: Whether the page is going to be replaced, and so should load itself again.
    """
    environment = Environment(
        loader=PackageLoader("nfcds.reports.explorer", "."),
        autoescape=True,
        undefined=StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    report = contents.report
    wide = len(report.groups) > 1 and all(g.name and not g.search for g in report.groups)
    return environment.get_template("page.html").render(
        report=report,
        answer=contents.answer,
        tables=paper_tables(contents) if wide or report.published else [],
        flags=[("", doubt) for doubt in contents.answer.doubts]
        + [(one.group.name, flag) for one in contents.standings for flag in one.flags],
        files=[file for folder in dict.fromkeys(folders) for file in _offered(folder, home)],
        data=Payload(contents, home, figures).json() | {"live": live},
        written=datetime.now().astimezone().strftime("%Y-%m-%d %H:%M:%S %Z"),
        live=live,
        marks=MARKS,
        interval=INTERVAL,
        style=Markup((ASSETS / "page.css").read_text("utf-8")),
        modules=_modules(),
        library=Markup(_chart_library()),
        version=nfcds.__version__,
    )


def is_page(path: Path) -> bool:
    return b"<footer>nfcds " in path.read_bytes()


def _offered(folder: Path, home: Path) -> Iterator[tuple[str, str, str]]:
    """The name, address and description of each file of ours."""
    for path in sorted(folder.glob("*.*")):
        if what := next((what for name, what in FILES.items() if path.match(name)), ""):
            yield (
                path.name if folder == home else f"{folder.name}/{path.name}",
                address(path, home),
                what,
            )


def _modules() -> dict[str, str]:
    """An import map, which lets the scripts import each other inside one file."""
    return {
        f"explorer/{script.name}": "data:text/javascript;charset=utf-8;base64,"
        + base64.b64encode(script.read_bytes()).decode()
        for script in (ASSETS / "scripts").iterdir()
    }


@cache
def _chart_library() -> str:
    """Vega, Vega-Lite and Vega-Embed. Bundling takes a second, so the result is kept on disk."""
    path = user_cache_path("nfcds") / f"vega-{version('vl-convert-python')}.js"
    with suppress(OSError):
        return path.read_text("utf-8")
    bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with suppress(OSError):  # a home that cannot be written to only costs that second
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile(dir=path.parent, delete=False) as file:
            file.write(bundle.encode())
        Path(file.name).replace(path)
    return bundle
