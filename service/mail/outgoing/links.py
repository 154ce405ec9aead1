"""Where a mail's links lead."""

from service.mail.addressing import mailto
from service.runtime.site import Config
from service.views.mail import MailView


class Links:
    def __init__(self, mail: MailView, config: Config) -> None:
        self._mail = mail
        self._config = config
        self.address = config.address

    def web(self, route: str, key: str | None) -> str | None:
        base = self._config.base_url
        return base.rstrip("/") + route.format(key) if base and key else None

    def reply(self, command: str, token: str | None = None) -> str:
        return mailto(self._config, token or self._mail.reply_token, "Ghostpost", command)
