import nbformat
import pytest
from nbclient import NotebookClient

TINY = """
PRIOR, SIZE = "gaussian", 32
SETTINGS = ["prior=gaussian", "schedule.steps=2", "data.limit=2", "sweep.trials=3"]
"""


@pytest.mark.parametrize("name", ["first_restoration", "frequency_ablations", "reading_a_sweep"])
def test_a_notebook_runs_and_shows_pictures(name, root):
    notebook = nbformat.read(root / f"notebooks/{name}.ipynb", as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    (parameters,) = (cell for cell in notebook.cells if cell.metadata.get("tags"))
    parameters.source += TINY
    NotebookClient(notebook, timeout=300).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert any("image/png" in output.get("data", {}) for output in outputs)
