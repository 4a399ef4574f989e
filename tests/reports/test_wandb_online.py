"""`wandb.mode=online`, against a stand-in for the server. `make test-wandb` runs these."""

import json
import shutil
import tempfile
from pathlib import Path

import pytest

from nfcds.reports import uploading
from nfcds.reports.offline_runs import MAGIC, _encoded, _records

from .wandb_server import KEY, StandIn

pytestmark = pytest.mark.wandb

ONLINE = ("prior=gaussian", "metrics.lpips=none", "schedule.steps=2", "wandb.mode=online")
SWEEP = ("sweep", *ONLINE, "sweep.objective=psnr", "sweep.trials=4", "--out", "s")


@pytest.fixture
def server(monkeypatch, tmp_path):
    found = StandIn()
    for name in ("WANDB_IDENTITY_TOKEN_FILE", "WANDB_ENTITY", "WANDB_DIR"):
        monkeypatch.delenv(name, raising=False)
    for name in ("NETRC", "WANDB_CONFIG_DIR", "WANDB_CACHE_DIR"):
        monkeypatch.setenv(name, str(tmp_path / name))
    monkeypatch.setenv("WANDB_BASE_URL", found.url)
    monkeypatch.setenv("WANDB_API_KEY", KEY)
    yield found
    found.close()


def tables(server):
    """Those that have arrived as artifacts, which is where W&B's pages read them."""
    return [name for name in server.files if name.startswith("run-") and ".table." in name]


def test_an_experiment_arrives_once_and_names_no_folder(cli, photos, server, tmp_path, root):
    kernel = tmp_path / "my kernels" / "box.txt"
    kernel.parent.mkdir()
    kernel.write_text("1 1 1\n1 1 1\n1 1 1")
    plan = {"rows": {"a": [], "b": ["filter=none"]}, "columns": [{"task.kernel": str(kernel)}]}
    Path("e.yaml").write_text(json.dumps(plan))
    words = ("experiment", "e.yaml", photos(1).resolve(), "task=deblur", *ONLINE, "--out", "e")
    assert f"W&B: {server.url}/someone/nfcds?nw=" in cli(*words).out
    assert list(server.completed.values()) == [1, 1, 1] and len(tables(server)) == 4
    sent = b"".join(server.received)
    assert b"box.txt" in sent and tmp_path.name.encode() not in sent and b"my kernels" not in sent
    assert not any(str(path).encode() in sent for path in (root, tempfile.gettempdir() + "/"))

    cli(*words)
    assert list(server.completed.values()) == [1, 1, 1] and server.asked["UpsertView2"] == 1


@pytest.mark.parametrize("operation", ["upload", "stream", "CreateRunFiles"])
def test_no_lost_part_is_taken_for_sent(cli, server, operation):
    server.trouble = lambda asked: asked == operation and 400
    assert "W&B failed" in cli("evaluate", *ONLINE, "--out", "a").err
    assert not list(Path().rglob("*.synced"))


@pytest.mark.parametrize("trouble", [401, "hang"])
def test_a_sweep_goes_on_offline_after_one_failure(cli, server, monkeypatch, trouble):
    monkeypatch.setattr(uploading, "UPLOAD_SECONDS", 4)
    server.trouble = lambda operation: operation == "UpsertBucket" and trouble
    done = cli(*SWEEP)
    assert done.err.count("W&B failed") == 1 and done.out.endswith("nfcds sync s\n")
    assert all(Path("s", name).exists() for name in ("trials.csv", "best.yaml", "report.html"))
    assert 1 <= server.asked["UpsertBucket"] <= 4 and not list(Path().rglob("*.synced"))


def test_the_login_is_checked_before_any_work(cli, server, monkeypatch):
    monkeypatch.delenv("WANDB_API_KEY")
    lines = cli(*SWEEP).err.splitlines()
    assert "wandb login" in lines[0] and " #0 " in lines[1] and not server.asked


def test_a_lost_table_is_not_taken_for_sent_and_a_moved_folder_syncs(cli, server):
    server.trouble = lambda operation: operation == "CreateArtifact" and 400
    assert "nfcds sync a" in cli("evaluate", *ONLINE, "--out", "a").out
    server.trouble = lambda operation: None
    server.deleted, server.completed = set(server.runs), type(server.completed)()

    Path("elsewhere").mkdir()
    shutil.move("a", "elsewhere/b")
    assert "Uploaded 1 run" in cli("sync", "elsewhere").out
    (run,) = server.completed
    assert run not in server.deleted and len(server.history[run]) == 3 and len(tables(server)) == 1
    assert "nothing left" in cli("sync", "elsewhere").out
    assert "no run folder" in cli.refuses("sync", "nowhere")


def test_even_a_failure_to_log_offline_leaves_the_results(cli, monkeypatch):
    monkeypatch.setattr("wandb.init", lambda **_: 1 / 0)
    done = cli("evaluate", *cli.quick, "wandb.mode=offline", "--out", "a")
    assert "W&B could not log" in done.err and Path("a/report.html").exists()


@pytest.mark.parametrize("sizes", [(0, 5), (32747, 1), (32750, 9), (32754, 3), (100_000, 7)])
def test_records_survive_the_ends_of_blocks(sizes):
    records = [bytes([i + 1]) * size for i, size in enumerate(sizes)]
    Path("log").write_bytes(_encoded(records))
    assert Path("log").read_bytes().startswith(MAGIC) and list(_records(Path("log"))) == records
