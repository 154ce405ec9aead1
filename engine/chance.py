"""All chance in a match comes from its seed."""

from collections.abc import Iterable
from hashlib import sha256
from random import Random
from typing import TypeVar

Item = TypeVar("Item")


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


def commitment(seed: str) -> str:
    """Shown before play, so that the seed shown afterwards proves the deal was fixed."""
    return digest(seed)


def shuffled(items: Iterable[Item], seed: str, label: str) -> list[Item]:
    """Order `items` in a way that anyone with the seed and a SHA-256 tool can check."""
    ranked = sorted(enumerate(items), key=lambda pair: digest(f"{seed}:{label}:{pair[0]}"))
    return [item for _, item in ranked]


def dice(seed: str, label: str) -> Random:
    """Chance for bots and self-play, whose moves are stored and so never drawn again."""
    return Random(digest(f"{seed}:{label}"))
