"""Building a mail from a `MailView`: what it says, in two forms, made safe to quote, as MIME."""

import json

from service.mail.addressing import subject_line
from service.mail.outgoing.headers import headers
from service.mail.outgoing.links import Links
from service.mail.outgoing.mime import Attachment, assemble
from service.mail.outgoing.quote_guard import guard_html, guard_subject, guard_text
from service.render.mail import render_mail
from service.runtime.site import Config
from service.views.mail import MailView


def compose(mail: MailView, config: Config) -> bytes:
    rendered = render_mail(mail, Links(mail, config))
    subject = subject_line(config, mail.reply_token, guard_subject(rendered.subject))
    return assemble(
        headers(mail, config, subject),
        guard_text(rendered.text),
        guard_html(rendered.html),
        _record(mail),
    )


def _record(mail: MailView) -> Attachment | None:
    if not (mail.view and mail.record):
        return None
    record = json.dumps(mail.record, ensure_ascii=False, indent=1)
    return Attachment(f"{mail.view.game}-{mail.view.id}.json", record)
