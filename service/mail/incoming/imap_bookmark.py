"""How far a mailbox has been read. The store keeps it as a string."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from service.mail.incoming.imap_folder import Folder, Listing

# After a renumbering, mail this much older than the last one read is looked at again.
OVERLAP_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Bookmark:
    """UIDs say what is new. Dates stand in for them only where the folder has been renumbered."""

    not_before: float
    folder: str = ""
    validity: int = 0
    last_uid: int = 0
    renumbered_below: int = 0
    # The UID of each mail that could not be judged, once for each time it has been tried.
    doubts: list[int] = field(default_factory=list)

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def __str__(self) -> str:
        return json.dumps(asdict(self))

    def fits(self, folder: Folder) -> bool:
        return (self.folder, self.validity) == (folder.identity, folder.validity)

    def at_end_of(self, folder: Folder) -> "Bookmark":
        return Bookmark(self.not_before, folder.identity, folder.validity, folder.next_uid - 1)

    def found_again_in(self, folder: Folder) -> "Bookmark":
        last_uid = folder.first_uid_near(self.not_before) - 1
        return replace(self.at_end_of(folder), last_uid=last_uid, renumbered_below=folder.next_uid)

    def is_old(self, mail: Listing) -> bool:
        return mail.uid < self.renumbered_below and mail.arrived < self.not_before

    def past(self, mail: Listing, now: float, *, in_doubt: bool) -> Self:
        not_before = self.not_before
        if mail.uid >= self.renumbered_below:  # Renumbered mail need not be in order of date.
            not_before = max(not_before, min(mail.arrived, now) - OVERLAP_SECONDS)
        moved = replace(self, not_before=not_before, last_uid=max(self.last_uid, mail.uid))
        if in_doubt:
            return replace(moved, doubts=[*self.doubts, mail.uid])
        return moved.without_doubts({mail.uid})

    def without_doubts(self, uids: set[int]) -> Self:
        return replace(self, doubts=[uid for uid in self.doubts if uid not in uids])
