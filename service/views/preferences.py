"""A player's settings, as a page may show them."""

from dataclasses import dataclass
from datetime import datetime

from service.store import Player


@dataclass(frozen=True)
class Preferences:
    """What a page may show of a player. A seat's link must never give away the address."""

    name: str
    language: str
    zone: str | None
    sleep: str | None
    receipts: bool
    digest: bool
    talk: bool
    away_until: datetime | None
    has_address: bool
    stopped: bool
    bounced: bool

    @classmethod
    def of(cls, player: Player, now: datetime, name: str | None = None) -> "Preferences":
        return cls(
            name=name or player.name,
            language=player.language,
            zone=player.zone,
            sleep=player.sleep,
            receipts=player.receipts,
            digest=player.digest_at is not None,
            talk=player.shares_talk,
            away_until=player.away_until if player.is_away(now) else None,
            has_address=player.address is not None,
            stopped=player.stopped,
            bounced=player.bounced,
        )

    def as_typed(self) -> dict[str, str]:
        """Each setting's value as `set` takes it."""
        switches = {"receipts": self.receipts, "talk": self.talk, "digest": self.digest}
        return {
            "name": self.name,
            "language": self.language,
            "zone": self.zone or "",
            "sleep": self.sleep or "",
        } | {key: "on" if is_on else "off" for key, is_on in switches.items()}
