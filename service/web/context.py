"""What every view can reach."""

from functools import cache
from hashlib import sha256
from pathlib import Path

from flask import current_app

from service.render.languages import ROOT
from service.runtime.site import Site


def site() -> Site:
    current: Site = current_app.extensions["site"]
    return current


@cache
def static_files() -> dict[str, Path]:
    """`templates/static/X` is `X`, and `templates/.../FOLDER/static/X` is `FOLDER/X`."""
    shared = {path.name: path for path in ROOT.glob("static/*.*")}
    return shared | {f"{path.parts[-3]}/{path.name}": path for path in ROOT.glob("*/**/static/*.*")}


@cache
def static_url(name: str) -> str | None:
    """The address changes with the file, so that browsers may keep it for good."""
    path = static_files().get(name)
    return f"/static/{name}?v={sha256(path.read_bytes()).hexdigest()[:8]}" if path else None
