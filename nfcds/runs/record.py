"""`.nfcds/run.json`: what was asked of a folder, and what that resolved to."""

import uuid
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from nfcds.config.overrides import Overrides
from nfcds.config.rows import Row, distinct
from nfcds.errors import UserError, require
from nfcds.runs.folder import RunFolder
from nfcds.runs.migrations import FORMAT_VERSION, upgrade_record


class StoredSpec(BaseModel):
    given: list[str] = []
    """The settings that were asked for. The others came from `row`, a preset or a default."""
    settings: Overrides
    row: Row | None = None


class Record(BaseModel):
    """Attributes:
    typed: The command that last worked here.
    specs: By cell or study; a lone spec has the label "".
    fixed: What else may not change, such as a sweep's space.
    inputs: A digest per image name.
    table: Further rows to resolve on, for specs that are yet to come, such as a sweep's trials.
    layout: What a command needs to read its own files again.
    devices: The names of those that have worked here.
    auto_precision: What `prior.precision=auto` meant on the first of them, and so means here.
    """

    format_version: int = FORMAT_VERSION
    command: str
    id: str = Field(default_factory=lambda: uuid.uuid4().hex[:8])
    typed: str = ""
    specs: dict[str, StoredSpec] = {}
    fixed: dict[str, Any] = {}
    inputs: dict[str, str] = {}
    table: list[Row] = []
    layout: dict[str, Any] = {}
    devices: list[str] = []
    auto_precision: str = ""

    @property
    def rows(self) -> list[Row]:
        return [*distinct(spec.row for spec in self.specs.values() if spec.row), *self.table]

    def save(self, folder: RunFolder) -> None:
        always = {"format_version": self.format_version, "id": self.id}
        folder.remember("run", always | self.model_dump(mode="json", exclude_defaults=True))


def read_record(folder: RunFolder) -> Record | None:
    """In today's format, whichever release wrote it. Reading changes nothing in the folder."""
    path, stored = folder.state / "run.json", folder.recall("run")
    if not path.exists():
        return None
    try:
        version = stored["format_version"]
        require(version <= FORMAT_VERSION, f"{folder.path} was written by a newer nfcds")
        return Record.model_validate(upgrade_record(stored, folder))
    except KeyError, TypeError, ValidationError:
        raise UserError(f"{path} is damaged: restore it, or start again with --overwrite") from None
