import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
TINY = """
PRIOR, SIZE = "gaussian", 32
SETTINGS = ["prior=gaussian", "schedule.steps=2", "data.limit=2", "sweep.trials=3"]
SETTINGS += ["fit.iterations=2"]
"""


@pytest.mark.parametrize("name", [path.stem for path in sorted(NOTEBOOKS.glob("*.ipynb"))])
def test_a_notebook_runs_and_shows_pictures(name):
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
    assert not any(re.search(r"(from|import) nfcds\.", cell.source) for cell in notebook.cells)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    (parameters,) = (cell for cell in notebook.cells if cell.metadata.get("tags"))
    parameters.source += TINY
    NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
