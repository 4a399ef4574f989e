"""One evaluation against another, image by image, with a score that no fit has seen.

python benchmarks/paired.py RUN BASELINE

DINO is the mean cosine distance between the tokens that `facebook/dinov2-small` gives for a
restored image and for its reference, at 98 pixels. It needs the `features` extra.
"""

import sys

import pandas as pd
import torch
from transformers import AutoImageProcessor, AutoModel

import nfcds
from nfcds.figures.thumbnails import thumbnail
from nfcds.metrics.statistics import paired

NETWORK = "facebook/dinov2-small"
SIZE = {"size": {"height": 98, "width": 98}, "do_center_crop": False}


@torch.no_grad()
def with_dino(folder: str) -> pd.DataFrame:
    run, network = nfcds.load(folder), AutoModel.from_pretrained(NETWORK).eval()
    processor = AutoImageProcessor.from_pretrained(NETWORK)

    def distance(name: str) -> float:
        pair = [thumbnail(run.path / f"{kind}/{name}.png") for kind in ("images", "reference")]
        tokens = network(**processor(pair, return_tensors="pt", **SIZE)).last_hidden_state
        return float(1 - torch.cosine_similarity(*tokens, dim=-1).mean())

    return run.scores.assign(dino=list(map(distance, run.scores.index)))


if __name__ == "__main__":
    ours, theirs = map(with_dino, sys.argv[1:])
    for score in ours:
        like = "lpips" if score == "dino" else score  # whose direction and digits it shares
        found = paired(like, ours[score], theirs[score].loc[ours.index])
        print(f"{score}: {ours[score].mean():.4f} against {theirs[score].mean():.4f}, {found}")
