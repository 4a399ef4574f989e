"""`nfcds restore`: degraded files in, restored files out."""

from typing import Any

import torch

from nfcds.recipes.restoring import restore_photos
from nfcds.runs.engine import Engine
from nfcds.runs.images import Source, png
from nfcds.runs.job import Job, check_sizes
from nfcds.runs.protocol import Batch


class Restoration(Job):
    command = "restore"
    extensible = True

    @property
    def scale(self) -> int:
        return self.settings.recipe.operator.scale

    def check(self) -> None:
        check_sizes(self.settings, self.inputs)
        self.settings.recipe.operator.observe(torch.zeros(1, 3, 1, 1), 0)

    def files(self, source: Source) -> list[str]:
        return [f"{source.name}.png"]

    def process(self, engine: Engine, batch: Batch) -> list[dict[str, Any]]:
        sources, photos = zip(*batch, strict=True)
        names, seed = [source.name for source in sources], self.settings.run.seed
        recipe, prior = self.settings.recipe, engine.prior(self.settings)
        restored = restore_photos(recipe, prior, photos, names, seed, engine.device)
        for (source, photo), (pixels, used) in zip(batch, restored, strict=True):
            image = photo.with_pixels(pixels, photo.grey and used.operator.keeps_grey)
            self.folder.write(self.files(source)[0], png(image))
        return [{"sigma_y": used.sigma_y, "recipe": used.label} for _, used in restored]

    def rows(self) -> list[dict[str, Any]]:
        """What was done to each image, for people to read."""
        title = "σ_y (estimated)" if self.settings.recipe.estimates_noise else "σ_y"
        results = ((source.name, self.result(source) or {}) for source in self.inputs.sources)
        return [{"image": n, title: f"{r['sigma_y']:g}", "recipe": r["recipe"]} for n, r in results]
