"""The options of each group: the built-in ones, and the user's own under `--config-dir`."""

from functools import cache, lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import yaml

from nfcds.config.overrides import GROUPS, Overrides, flatten
from nfcds.digests import stamp
from nfcds.errors import UserError, first_line, require, suggest

PACKAGE = "nfcds.config.groups"
CHOICES = (*GROUPS, "setup")


@cache
def options(group: str) -> list[str]:
    return sorted(path.name.removesuffix(".yaml") for path in (files(PACKAGE) / group).iterdir())


@cache
def option(group: str, name: str) -> dict[str, Any]:
    """The contents of a built-in option's file."""
    require(name in options(group), f"unknown {group} {name!r}: {suggest(name, options(group))}")
    return yaml.safe_load((files(PACKAGE) / group / f"{name}.yaml").read_bytes())


def expanded(overrides: Overrides, config_dir: Path | None) -> Overrides:
    """With the user's own options replaced by the settings that they stand for."""
    if config_dir is None:
        return overrides
    require(config_dir.is_dir(), f"--config-dir: no such folder: {config_dir}")
    composed: Overrides = {}
    rest = {}
    for key, name in overrides.items():
        file = config_dir / key / f"{name}.yaml"
        if isinstance(name, str) and "." not in key and file.is_file():
            taken = key in CHOICES and name in options(key)
            require(not taken, f"{file} has the name of a built-in option: rename it")
            composed |= _composed(config_dir.resolve(), key, name, stamp(config_dir))
        else:
            rest[key] = name
    return composed | rest


@lru_cache
def _composed(folder: Path, group: str, name: str, _stamp: object) -> Overrides:
    """On a loader of our own, since the caller may be inside a Hydra application."""
    from hydra._internal.config_loader_impl import ConfigLoaderImpl
    from hydra._internal.utils import create_config_search_path
    from hydra.core.config_search_path import SearchPathQuery
    from hydra.errors import HydraException
    from hydra.types import RunMode
    from omegaconf import OmegaConf
    from omegaconf.errors import OmegaConfBaseException

    search_path = create_config_search_path(f"pkg://{PACKAGE}")
    search_path.prepend("command-line", f"file://{folder}", SearchPathQuery("schema"))
    loader = ConfigLoaderImpl(search_path)
    request = "config", [f"{'' if group in CHOICES else '+'}{group}='{name}'"], RunMode.RUN
    try:
        used = loader.compute_defaults_list(*request).defaults
        config: Any = loader.load_configuration(*request)
        OmegaConf.set_struct(config, False)
        del config["hydra"]
        content: Any = OmegaConf.to_container(config, resolve=True)
    except (HydraException, OmegaConfBaseException, yaml.YAMLError, ValueError) as error:
        raise UserError(f"{folder / group / name}.yaml: {first_line(error)}") from None

    inherited = [str(default.config_path).partition("/")[::2] for default in used]
    for part in (part for part in GROUPS if isinstance(content.get(part), dict)):
        names = [n for g, n in inherited if g == part] + [content[part].pop("name", None)]
        if base := next((n for n in names if n in options(part)), None):
            own = {k: v for k, v in content[part].items() if option(part, base).get(k, ...) != v}
            content[part] = {"name": base} | own
    return flatten(content)
