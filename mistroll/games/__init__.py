"""The games. Each is a folder whose `sheet` module lists its kinds of sheet as `KINDS`."""

from functools import cache
from importlib import import_module

from mistroll.model.sheet import Sheet


@cache
def kinds_of(system: str) -> dict[str, type[Sheet]]:
    """Imported on demand, so that a roll in one game pays nothing for the others."""
    return {model.kind: model for model in import_module(f"{__name__}.{system}.sheet").KINDS}
