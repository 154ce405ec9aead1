"""Writing the settings file, and any other that only its owner may read."""

import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from engine.decoding import detect_encoding
from ghostpost.settings import variable

_HEADING = "# Written by `ghostpost setup`, which keeps any other setting that you add here."
_ASSIGNED = re.compile(r"\s*(?:export\s+)?(\w+)\s*=")


def write_settings(file: Path, changes: Mapping[str, str | None]) -> None:
    """`None` takes a setting out. All other lines stay as they are."""
    old = file.read_bytes() if file.exists() else _HEADING.encode()
    changed = {variable(name) for name in changes}
    kept = [
        line
        for line in old.decode(detect_encoding(old)).splitlines()
        if not ((assigned := _ASSIGNED.match(line)) and assigned[1].upper() in changed)
    ]
    new = [f"{variable(name)}={_quoted(value)}" for name, value in changes.items() if value]
    write_privately(file, "\n".join([*kept, *new, ""]))


def write_privately(file: Path, text: str) -> None:
    """Whole or not at all, and at no moment readable by others."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    handle, draft = tempfile.mkstemp(dir=file.parent)
    try:
        with os.fdopen(handle, "w", encoding="utf-8") as out:
            out.write(text)
            out.flush()
            os.fsync(handle)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


def _quoted(value: str) -> str:
    if re.fullmatch(r"[\w@%+:/.,-]+", value):
        return value
    escaped = value.replace("\\", "\\\\").replace("'", "\\'")
    # The reader fills in ${NAME} even between quotes. With no name, it takes the default: a $.
    return "'" + escaped.replace("${", "${:-$}{") + "'"
