"""A match from its creation to its end: lobby, position and clocks."""
