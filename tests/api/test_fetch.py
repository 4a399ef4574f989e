import json
from pathlib import Path

import pytest

from nfcds.config import priors


def test_what_was_fetched_needs_no_network(cli, monkeypatch):
    lines = cli("fetch", "prior=cifar10,gaussian", "metrics.lpips=none,vgg").out.splitlines()
    listed = [line.split() for line in lines if "huggingface.co" in line]
    assert [row[0] for row in listed] == ["LPIPS-VGG", "google/ddpm-cifar10-32"]
    assert all(Path(row[2]).is_file() for row in listed)

    monkeypatch.setattr("huggingface_hub.hf_hub_download", None)
    priors._built.cache_clear()
    cli("evaluate", "task=denoise", "data.limit=1")


def test_every_row_of_an_experiment_and_every_reference_of_a_sweep_counts(cli):
    real = ["prior=cifar10"]
    quick = {"overrides": {"prior": "gaussian", "metrics.lpips": "none"}}
    Path("e.yaml").write_text(json.dumps(quick | {"rows": {"a": [], "b": real}}))
    Path("s.yaml").write_text(json.dumps(quick | {"references": {"real": real}}))
    for file in ("e.yaml", "s.yaml"):
        assert "ddpm-cifar10-32" in cli("fetch", file).out
    assert "need no weights" in cli("fetch", "table3", *cli.quick).out
    assert "needs no images" in cli.refuses("fetch", "photos/")


@pytest.mark.parametrize(
    ("setting", "host"),
    [("metrics.lpips=alex", "download.pytorch.org"), ("metrics.features=inception", "github.com")],
)
def test_the_host_that_is_named_is_the_one_that_is_asked(cli, monkeypatch, root, setting, host):
    asked = []

    def unreachable(url, *_, **__):
        asked.append(url)
        raise OSError("no network")

    monkeypatch.setenv("TORCH_HOME", "empty")
    monkeypatch.setattr("torch.hub.download_url_to_file", unreachable)
    assert "cannot get the weights" in cli.raw("fetch", *cli.quick, setting).err
    assert asked[0].startswith(f"https://{host}/")
    assert host in (root / "docs/clusters.md").read_text()
