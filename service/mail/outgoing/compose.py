"""Building a mail from a `Post`: what it says, in two forms, made safe to quote, as MIME."""

import json

from service.mail.outgoing.headers import headers
from service.mail.outgoing.links import Links
from service.mail.outgoing.mime import Attachment, assemble
from service.mail.outgoing.quote_guard import guard_html, guard_subject, guard_text
from service.render.mail import render_mail
from service.runtime.site import Config
from service.views.mail import MailView


def compose(post: MailView, config: Config) -> bytes:
    mail = render_mail(post, Links(post, config))
    return assemble(
        headers(post, config, guard_subject(mail.subject)),
        guard_text(mail.text),
        guard_html(mail.html),
        _record(post),
    )


def _record(post: MailView) -> Attachment | None:
    if not (post.view and post.record):
        return None
    record = json.dumps(post.record, ensure_ascii=False, indent=1)
    return Attachment(f"{post.view.game}-{post.view.id}.json", record)
