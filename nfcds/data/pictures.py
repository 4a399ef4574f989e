"""Between PIL images and RGB tensors on the [0, 1] scale."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps
from torch import Tensor

from nfcds.errors import UserError, first_line

MAX_PIXELS = 64_000_000


@dataclass(frozen=True)
class Photo:
    """Upright pixels (3, H, W), with what must be carried over to a restored copy."""

    pixels: Tensor
    grey: bool = False
    alpha: Image.Image | None = None
    profile: bytes | None = None
    lossy: bool = False

    @classmethod
    def from_image(cls, image: Image.Image) -> "Photo":
        lossy = image.format in ("JPEG", "MPO", "WEBP")
        image = ImageOps.exif_transpose(image)
        profile = image.info.get("icc_profile") if image.mode != "CMYK" else None
        if image.mode.startswith("I") or image.mode == "F":  # Pillow's convert() would clip these
            levels = np.asarray(image, np.float32) / (1 if image.mode == "F" else 65535)
            return cls(torch.from_numpy(levels).clamp(0, 1).expand(3, -1, -1), True, None, profile)

        alpha = image.convert("RGBA").getchannel("A") if image.has_transparency_data else None
        rgb = image.convert("RGBA" if alpha else "RGB")
        levels_8bit = torch.from_numpy(np.array(rgb)).permute(2, 0, 1)[:3]
        grey = Image.getmodebase(image.mode) == "L"
        return cls(levels_8bit.contiguous().float().div_(255), grey, alpha, profile, lossy)

    @property
    def colourless(self) -> bool:
        """Grey, even if it was stored as RGB."""
        return all(torch.equal(self.pixels[0], other) for other in self.pixels[1:])

    def with_pixels(self, pixels: Tensor, grey: bool) -> Image.Image:
        """An image of `pixels`, with this photo's transparency and colour profile."""
        image = to_image(pixels.mean(0, keepdim=True) if grey else pixels)
        if self.alpha:
            image.putalpha(self.alpha.resize(image.size, Image.Resampling.BICUBIC))
        if self.profile and grey == self.grey:
            image.info["icc_profile"] = self.profile
        return image


def read_photo(path: Path) -> Photo:
    try:
        with Image.open(path) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            return Photo.from_image(image)
    except Image.DecompressionBombError:
        raise UserError(f"{path} is over the limit of {MAX_PIXELS // 10**6} megapixels") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise UserError(f"cannot read {path}: {first_line(error)}") from None


def to_levels(pixels: Tensor) -> Tensor:
    """Clipped and rounded to 8 bits, never stretched."""
    return pixels.clamp(0, 1).mul_(255).round_().to(torch.uint8)


def to_image(pixels: Tensor) -> Image.Image:
    return Image.fromarray(to_levels(pixels).permute(1, 2, 0).squeeze(2).cpu().numpy())
