"""The decks that a match can choose with the option `deck`."""

import re

from sqlmodel import Session, col, select

from engine import BadDeck, BadSetup
from engine.chance import digest
from engine.registry import game_named
from service.store import Deck, DeckName, lock

OPTION = "deck"
STANDARD = "standard"

_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
# A digest names one text for ever, and a site has only a handful.
_texts: dict[str, str] = {}


def deck_names(session: Session, game: str) -> list[str]:
    if game_named(game).standard_deck() is None:
        return []
    added = select(DeckName.name).where(DeckName.game == game).order_by(col(DeckName.name))
    return [STANDARD, *session.exec(added)]


def deck_text(session: Session, deck_digest: str) -> str:
    if deck_digest not in _texts:
        _texts[deck_digest] = session.get_one(Deck, deck_digest).text
    return _texts[deck_digest]


def choose_deck(session: Session, game: str, name: str) -> str:
    """The digest of the deck that goes by this name today."""
    known = deck_names(session, game)
    if name not in known:
        raise BadSetup("bad-choice", option=OPTION, value=name, choices=known)
    if name == STANDARD:
        return _keep(session, game_named(game).standard_deck() or "")
    return session.get_one(DeckName, (game, name)).digest


def add_deck(session: Session, game: str, name: str, file: bytes) -> None:
    """Add or replace a deck. Matches under way keep the one they began with."""
    if name == STANDARD or not _NAME.fullmatch(name):
        raise BadDeck(
            "A deck's name is up to 40 small letters, digits, hyphens and underscores. "
            f"It begins with a letter or digit, and is not {STANDARD!r}."
        )
    text = game_named(game).read_deck(file)
    session.merge(DeckName(game=game, name=name, digest=_keep(session, text)))


def _keep(session: Session, text: str) -> str:
    key = digest(text)
    if session.get(Deck, key) is None:
        lock(session, f"deck:{key}")
        session.merge(Deck(digest=key, text=text))
        session.flush()
    return key
