from pathlib import Path

import pytest

from nfcds.config.yaml_files import read_yaml
from nfcds.errors import UserError

TEXT = "rows: {no: [], été: []}\nlow: 1e-3\n"
BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}, *a{i}]\n" for i in range(40))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_editors_file_reads_the_same(encoding, newline):
    Path("f.yaml").write_text(TEXT, encoding=encoding, newline=newline)
    assert read_yaml(Path("f.yaml")) == {"rows": {"no": [], "été": []}, "low": 0.001}


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"a: 1\nb: 2\na: 3\n", "line 3.*duplicate"),
        (b"a:\n\tb: 1\n", "line 2"),
        (TEXT.encode("cp1252"), "UTF-8"),
        (b"", "key: value"),
        (b"a: !!python/name:os.getcwd", "constructor"),
        (b"a: " + b"[" * 5000, "16 levels"),
        (BOMB.encode(), "100,000 values"),
        (b"a: &a [*a]", "100,000 values"),
        (b"#" * 1_000_001, "1,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(content, reason):
    Path("f.yaml").write_bytes(content)
    with pytest.raises(UserError, match=rf"f\.yaml.*{reason}"):
        read_yaml(Path("f.yaml"))


@pytest.mark.parametrize(
    ("content", "key"),
    [
        ("overides: []", "overides"),
        ("{overrides: [filter=NFCDS], values: [{when: {filter: nfcds}}]}", "NFCDS"),
        ("overrides: [filter.alfa=1]", "filter.alfa"),
        ("values: [{set: {filter.alfa: 1}}]", "filter.alfa"),
        ("values: [{sigma_y: {0: {filter.alpha: 1}, 0.1: {filter.alpha: '0,5'}}}]", "filter.alpha"),
        ("values: [{when: {task: denoize}}]", "denoize"),
    ],
)
def test_a_mistake_in_a_preset_is_named_with_its_file_and_key(cli, content, key):
    Path("best.yaml").write_text(content)
    line = cli.refuses("evaluate", "--preset", "best.yaml")
    assert "best.yaml" in line and key in line
