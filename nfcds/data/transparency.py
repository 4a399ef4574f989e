"""Replacing the colour that lies hidden under transparency."""

from dataclasses import replace

import numpy as np
import torch

from nfcds.data.pictures import Photo

MARGIN = 32


def without_hidden_colour(photo: Photo, opacity: np.ndarray) -> Photo:
    """The visible part, mirrored in its outline for a margin, on a ground of its mean colour.

    A mirror image has the same noise and blur as the picture, and a flat ground has no say in
    the noise estimate.
    """
    hidden = opacity == 0
    if not hidden.any() or hidden.all():
        return photo
    from scipy.ndimage import distance_transform_edt

    nearest = distance_transform_edt(hidden, return_distances=False, return_indices=True)
    spots = np.array(np.nonzero(hidden), np.int32)
    edge = nearest[:, *spots]
    near = np.hypot(*(spots - edge)) <= MARGIN
    spots, edge = spots[:, near], edge[:, near]
    across = (2 * edge - spots).clip(0, np.array(hidden.shape)[:, None] - 1)

    before = photo.pixels.cpu().numpy()
    pixels = np.where(hidden, before[:, ~hidden].mean(1)[:, None, None], before)
    pixels[:, *spots] = before[:, *nearest[:, *across]]
    return replace(photo, pixels=torch.from_numpy(pixels))
