"""What W&B is given, read back from its offline files."""

import json
from pathlib import Path

import pandas as pd
import pytest
from PIL import Image

TITLE = "DDPG + NFCDS ≤ λ"
OFFLINE = ("prior=gaussian", "metrics.lpips=none", "wandb.mode=offline")


def logged(out, key):
    """The folder of the one run that has this table, and the table."""
    (file,) = Path(out).glob(f"wandb/*/files/media/table/{key}_*")
    table = json.loads(file.read_text())
    return file.parents[3], pd.DataFrame(table["data"], columns=table["columns"])


@pytest.fixture(autouse=True)
def _nothing_private_is_logged(tmp_path):
    yield
    for table in Path().glob("*/wandb/*/files/media/table/*"):
        assert tmp_path.name not in table.read_text()


def test_an_experiment_logs_its_verdicts_and_pictures_with_their_references(
    cli, photos, wandb_summary
):
    claim = {"claim": "<b>50% & more</b>", "row": "λ + 1", "against": "b", "score": "psnr"}
    content = {"title": TITLE, "rows": {"λ + 1": [], "b": ["filter=none"]}, "claims": [claim]}
    Path("e.yaml").write_text(json.dumps(content))
    cli("experiment", Path("e.yaml").resolve(), photos(3).resolve(), *OFFLINE, "--out", "e")

    run, verdicts = logged("e", "verdicts")
    stored = pd.read_csv("e/verdicts.csv")
    for column in ("claim", "row", "verdict", "to decide"):
        assert list(verdicts[column]) == list(stored[column])
    found = wandb_summary(run)
    assert found["summary"]["title"] == TITLE and "1 is undecided" in found["summary"]["answer"]
    assert str(Path.cwd()) not in json.dumps([found["summary"], found["config"]])
    assert "verdicts" in Path("e/workspace.json").read_text()

    pictures = logged("e", "pictures")[1]
    assert set(pictures["row"]) == {"λ + 1", "b"} and pictures["reference"].notna().all()
    strips = list(Path("e").glob("wandb/*/files/media/images/restored*"))
    assert len(strips) == 6 and all(w == 3 * h for w, h in (Image.open(f).size for f in strips))


def test_a_sweep_logs_its_winner_and_its_confirmation(cli, photos, wandb_summary):
    words = ("task=sr", "sweep.objective=psnr", "sweep.trials=3")
    cli("sweep", photos(6).resolve(), *words, *OFFLINE, "--out", "s")
    run, confirmation = logged("s", "confirmation")
    stored = pd.read_csv("s/confirmation.csv")
    assert list(confirmation["mean"].astype(float)) == pytest.approx(
        list(stored["mean"]), nan_ok=True
    )
    summary = wandb_summary(run)["summary"]
    assert summary["verdict"] == "undecided" and summary["to decide"].endswith("images")
    assert summary["winner/psnr"] == pytest.approx(pd.read_csv("s/trials.csv")["psnr"].max())
    assert {"built-in", "unfiltered"} <= set(logged("s", "pictures")[1]["row"])
