"""Finding weights in a folder or on the Hugging Face hub."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path

from nfcds.errors import UserError

PINNED_REVISIONS = {
    "google/ddpm-cifar10-32": "267b167dc01f0e4e61923ea244e8b988f84deb80",
    "timm/vgg16.tv_in1k": "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f",
}
LONGEST_WAIT = 86_400  # the hub's client crashes on a timeout above 24 days, as some mirrors set


def find(source: str, names: Sequence[str], revision: str | None = None) -> Path | None:
    """The first of `names` that a folder or hub repository has. Cached files need no network."""
    if (folder := Path(source).expanduser()).is_dir():
        return next((folder / name for name in names if (folder / name).is_file()), None)

    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import constants, errors, hf_hub_download, try_to_load_from_cache

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_WAIT)
    revision = revision or PINNED_REVISIONS.get(source)
    try:
        cached = {name: try_to_load_from_cache(source, name, revision=revision) for name in names}
        if hit := next((path for path in cached.values() if isinstance(path, str)), None):
            return Path(hit)
    except errors.HFValidationError:
        raise UserError(f"{source} is no file, folder or hub id") from None

    failure = None
    for name in (name for name in names if cached[name] is None):  # the rest are known as absent
        try:
            return Path(hf_hub_download(source, name, revision=revision))
        except errors.RemoteEntryNotFoundError:
            continue
        except (errors.LocalEntryNotFoundError, errors.HfHubHTTPError) as error:
            failure = error
    if failure:
        raise UserError(
            f"cannot download {source} from huggingface.co ({type(failure).__name__}): check the "
            "name and the network, or copy it into the Hugging Face cache or a local folder"
        )
    return None
