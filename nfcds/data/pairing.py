"""Pairing references with their measurements, or with someone's outputs."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from nfcds.data.datasets import Data, Inputs, Source, inspected, list_sources
from nfcds.errors import UserError, require, suggest

log = logging.getLogger(__name__)

ROLES = re.compile(
    r"x\d|\dx|[hls]r|[hl]q|gt|real|mean|noisy|clean|blur(red|ry)?|sharp|bicubic|degraded|restored"
    r"|(in|out)(put)?|target|ref(erence)?"
)
LARGEST_SCALE = 16


def find_pairs(
    references: Sequence[str], partners: Sequence[str], data: Data, out: Path | None
) -> Inputs:
    """The references that have a partner. `data.size` resizes the references alone."""
    clean = {source.name: source for source in list_sources(references, data, out)}
    given = list_sources(partners, data.model_copy(update={"size": None, "range": "auto"}), out)
    partner_of = {source.name: source for source in given}
    names = paired_names(list(clean), given)
    if spare := len(clean) - len(names):
        log.warning("%d of the references have no partner, and are left out.", spare)

    chosen = sorted(names.items())[: data.limit]
    ours = inspected([clean[name] for name, _ in chosen], references)
    theirs = inspected([replace(partner_of[other], name=name) for name, other in chosen], partners)
    found = {source.name: source for source in theirs.sources}
    sources = [
        _paired(source, partner) for source in ours.sources if (partner := found.get(source.name))
    ]
    inputs = Inputs(sources, ours.paths, ours.unreadable | theirs.unreadable, theirs.paths)
    require(sources, inputs.complaint)
    return inputs.by_page(data.limit)


def paired_names(references: Sequence[str], partners: Sequence[Source]) -> dict[str, str]:
    """The name of each reference's partner: its own, or the same but for what tells their roles
    apart (`babyx4`, `a_real` for `a_mean`), or for one suffix that all partners carry."""
    if len(references) == len(partners) == 1:
        return {references[0]: partners[0].name}
    by_words = defaultdict(list)
    for name in references:
        by_words[_words(name)].append(name)
    known, tag = set(references), _shared_ending([_words(source.name) for source in partners])

    pairs: dict[str, Source] = {}
    for source in partners:
        words = _words(source.name)
        stems = [words[: len(words) - cut] for cut in range(tag + 1)]
        stems += [(*stem[:-1], re.sub(r"x\d$", "", stem[-1])) for stem in stems if stem]
        fitting = next((by_words[stem] for stem in stems if stem in by_words), [])
        name, *others = [source.name] if source.name in known else fitting or [""]
        if not name:
            hint = suggest(source.name, references)[:120]
            raise UserError(f"{source.path} has no reference named {source.name}: {hint}")
        require(not others, f"{source.path} could belong to {' or '.join(fitting)}: rename it")
        rival = pairs.setdefault(name, source)
        require(rival is source, f"{rival.path} and {source.path} both belong to {name}: name one")
    return {name: source.name for name, source in pairs.items()}


def trimmed(source: Source, size: tuple[int, int], scale: int | None = None) -> Source | None:
    """The reference for a result of `size`, cut at the right and bottom to a multiple of the scale
    if the result was, as the field does. None if the two do not belong together."""
    for each in [scale] if scale else range(1, LARGEST_SCALE + 1):
        if size == tuple(side - side % each for side in source.size):
            return replace(source, size=size)
    return None


def _paired(source: Source, partner: Source) -> Source:
    require(
        source.pages == partner.pages,
        f"{partner.path} has {partner.pages} page(s), but its reference has {source.pages}",
    )
    digest = f"{source.digest}+{partner.digest}"
    return replace(source, partner=partner.in_units_of(source), digest=digest)


def _words(name: str) -> tuple[str, ...]:
    words = tuple(re.split(r"[-_. /]+", name.casefold()))
    return tuple(word for word in words if not ROLES.fullmatch(word)) or words[:1]


def _shared_ending(names: Sequence[tuple[str, ...]]) -> int:
    """How many words, such as a method's name, end every one. A number may be part of a name."""
    count = 0
    for words in zip(*(name[:0:-1] for name in names), strict=False):
        if len(set(words)) > 1 or (words[0].isdigit() and len(names) == 1):
            break
        count += 1
    return count
