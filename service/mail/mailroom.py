"""Where mail goes when there is no relay."""

from service.runtime.site import Site
from service.store import MailroomMail


class Mailroom:
    def __init__(self, site: Site) -> None:
        self._site = site

    def send(self, sender: str, recipient: str, message: bytes) -> None:
        with self._site.store.write() as session:
            session.add(MailroomMail(address=recipient, at=self._site.now(), raw=message))
