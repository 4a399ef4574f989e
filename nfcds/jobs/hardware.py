"""What a folder's work has run on."""

import logging
from collections.abc import Iterable

from nfcds.config.spec import Spec
from nfcds.execution.precision import precision_label
from nfcds.execution.workers import Crew
from nfcds.priors.unet import auto_precision
from nfcds.runs.record import Record

log = logging.getLogger(__name__)


def settle(record: Record, crew: Crew, began_in: str = "") -> None:
    """Notes the crew's devices. A folder keeps the precision that it began in, on any device."""
    record.auto_precision = record.auto_precision or began_in or auto_precision(crew.device)
    record.devices = list(dict.fromkeys([*record.devices, *crew.names]))


def ran_on(record: Record | None, spec: Spec) -> dict[str, str]:
    """Nothing, for work that was done before this was recorded."""
    if not (record and record.devices):
        return {}
    precision = precision_label(spec, record.auto_precision)
    return {"device": " and ".join(record.devices), "precision": precision}


def say_where(found: Iterable[dict[str, str]]) -> None:
    for device, precision in dict.fromkeys(tuple(each.values()) for each in found if each):
        log.info("Ran on %s, in %s.", device, precision)
