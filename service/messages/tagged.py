"""Values that are stored, and worded, by the name of their class."""

import re
from dataclasses import dataclass, fields
from typing import Any, ClassVar, dataclass_transform


@dataclass_transform()
class Tagged:
    """Each subclass is a dataclass. `SeatBack` has the kind `seat-back` and the macro `seat_back`.

    Kinds and fields are stored, so none may be renamed, and a new field needs a default.
    """

    kind: ClassVar[str]
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __init_subclass__(cls) -> None:
        dataclass(eq=not issubclass(cls, Exception))(cls)  # an exception must stay hashable
        cls.kind = re.sub("(?<=.)(?=[A-Z])", "-", cls.__name__).lower()

    def __init__(self) -> None:
        """Each subclass gets its own. mypy uses this one for a class that has no fields."""

    def values(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
