"""How far a folder has been read. The store keeps it as a string."""

import json
from collections.abc import Container
from dataclasses import asdict, dataclass, field, replace
from typing import Self

from service.mail.incoming.imap_folder import Folder, MailInfo

# After a renumbering, mail this much older than the last one read is looked at again.
OVERLAP_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Bookmark:
    """UIDs say what is new. Dates are used only after the server has renumbered the folder."""

    not_before: float
    folder: str = ""
    validity: int = 0
    last_uid: int = 0
    renumbered_below: int = 0
    # The UID of each mail to retry, once for each failed try. Field names are stored as JSON keys.
    doubts: list[int] = field(default_factory=list)
    # The UID and the inbox row of each mail that is stored, and is filed once it is ruled on.
    unfiled: list[list[int]] = field(default_factory=list)

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(**json.loads(text))

    def __str__(self) -> str:
        return json.dumps(asdict(self))

    def matches(self, folder: Folder) -> bool:
        return (self.folder, self.validity) == (folder.identity, folder.validity)

    def at_end_of(self, folder: Folder) -> "Bookmark":
        return Bookmark(self.not_before, folder.identity, folder.validity, folder.next_uid - 1)

    def after_renumbering(self, folder: Folder) -> "Bookmark":
        last_uid = folder.first_uid_near(self.not_before) - 1
        return replace(self.at_end_of(folder), last_uid=last_uid, renumbered_below=folder.next_uid)

    def is_old(self, mail: MailInfo) -> bool:
        return mail.uid < self.renumbered_below and mail.arrived < self.not_before

    def advanced_past(self, mail: MailInfo, now: float, *, retry: bool) -> Self:
        not_before = self.not_before
        if mail.uid >= self.renumbered_below:  # Renumbered mail need not be in order of date.
            not_before = max(not_before, min(mail.arrived, now) - OVERLAP_SECONDS)
        moved = replace(self, not_before=not_before, last_uid=max(self.last_uid, mail.uid))
        if retry:
            return replace(moved, doubts=[*self.doubts, mail.uid])
        return moved.without_retries({mail.uid})

    def without_retries(self, uids: set[int]) -> Self:
        return replace(self, doubts=[uid for uid in self.doubts if uid not in uids])

    def with_unfiled(self, uid: int, inbox_id: int) -> Self:
        return replace(self, unfiled=[*self.unfiled, [uid, inbox_id]])

    def without_unfiled(self, uids: Container[int]) -> Self:
        return replace(self, unfiled=[each for each in self.unfiled if each[0] not in uids])
