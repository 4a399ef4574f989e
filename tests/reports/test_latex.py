import random
import re

import pytest

from nfcds.reports.latex import latex
from nfcds.reports.paper import Block, Cell, Table

NAMES = [
    "λ ≤ 0.5 ≈ Ω & α_1 + β",
    '100% #1 $x$ {y} a^b ~ \\ <b> | "q" `t` -- [1]',
    "Müller, Dvořák, Łukasz, François, Ñandú, ąę Þ «ő»",
    "[one] and *",
    "*starred",
    "r² ½ µ ά 中文 Жук 🙂",
    "a_very_long_name_without_any_spaces_that_goes_on_and_on_WWWWWWWWWWWWWWWWWWWWWWWW",
]


def table(labels, titles, heads=("PSNR", "SSIM", "LPIPS-VGG"), below=(), notes=()):
    cells = [Cell("21.8900", "best" if i % 2 else "tie", below) for i in range(len(labels))]
    blocks = [Block(title, dict.fromkeys(heads, cells)) for title in titles]
    return Table(labels, blocks, notes, shared={"calls": [Cell("1000")] * len(labels)})


@pytest.mark.parametrize("packages", ["", r"\usepackage[T1]{fontenc}"])
def test_any_name_compiles_fits_and_stays_text(pdflatex, packages):
    text = pdflatex(latex([table(NAMES, NAMES, NAMES[:3], notes=NAMES)]), packages)
    for kept in ("λ", "≤", "≈", "&", "100% #1", "+", "β", "<b>", "[one]", "*starred", "U+4E2D"):
        assert re.sub(r"\s", "", kept) in re.sub(r"\s", "", text)


def test_tables_of_any_shape_fit_the_page(pdflatex):
    rng, letters = random.Random(0), "aeilmwMW0123456789_=+-./ %λσ×é"

    def words(count, longest):
        made = ("".join(rng.choices(letters, k=rng.randint(1, longest))) for _ in range(count))
        return [f"{word}{i}" for i, word in enumerate(made)]

    sources = []
    for _ in range(12):
        below = rng.choice([(), ("-10.1234", "[-10.1234, +10.1234]")])
        labels, heads = (
            words(rng.choice([1, 5, 60]), rng.choice([8, 70])),
            words(rng.randint(1, 8), 20),
        )
        sources.append(
            latex([table(labels, words(rng.randint(1, 3), 50), heads, below, words(2, 300))])
        )
    assert pdflatex("\n".join(sources)).count("21.8900") > 300


def test_the_papers_five_settings_stand_side_by_side_as_far_as_there_is_room(pdflatex):
    means = {"PSNR": "21.89", "SSIM": "0.8912", "LPIPS-VGG": "0.0512"}
    columns = {head: [Cell(mean, "best"), Cell(mean, "tie")] for head, mean in means.items()}
    blocks = [Block(f"denoise σ_y=0.{i}5", columns) for i in range(5)]
    five = [Table(["DD-NRLG 50 + NFCDS †", "DDRM"], blocks)]
    assert latex(five).count(r"\begin{tabular}") < 4
    wide = latex(five, room=700)
    assert wide.count(r"\begin{tabular}") == 1
    assert wide.count(r"\textbf{21.89}") == wide.count(r"\underline{21.89}") == 5
    assert pdflatex(wide, r"\textwidth=700pt \pdfpagewidth=900pt").count("21.89") == 10


def test_every_shipped_experiments_tables_compile_in_a_plain_article(
    cli, root, photos, pdflatex, monkeypatch
):
    monkeypatch.setattr("nfcds.reports.files.write_figures", lambda *_: None)
    names, words = sorted(file.stem for file in root.glob("experiments/*.yaml")), (photos(3, 16),)
    for name in names:
        cli("experiment", name, *words, "prior=gaussian", "schedule.steps=2", "--out", name)
    assert len(names) >= 15
    inputs = "".join(rf"\input{{{n}/{n}{kind}}}" for n in names for kind in ("", "_intervals"))
    text = pdflatex(inputs)
    assert text.count("Measured with the prior gaussian") == 2 * len(names)
    assert "λ" in text and "32.12" in text and "LPIPS-" in text
