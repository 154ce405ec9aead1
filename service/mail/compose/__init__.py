"""Building a mail from a `Post`: what it says, in two forms, made safe to quote, as MIME."""

import json

from service.mail.compose.guard import guard_html, guard_subject, guard_text
from service.mail.compose.headers import headers
from service.mail.compose.links import Links
from service.mail.compose.mime import Attachment, assemble
from service.play.post import Post
from service.play.site import Config
from service.render.mail import render_mail


def compose(post: Post, config: Config) -> bytes:
    mail = render_mail(post, Links(post, config))
    return assemble(
        headers(post, config, guard_subject(mail.subject)),
        guard_text(mail.text),
        guard_html(mail.html),
        _record(post),
    )


def _record(post: Post) -> Attachment | None:
    if not (post.sight and post.record):
        return None
    record = json.dumps(post.record, ensure_ascii=False, indent=1)
    return Attachment(f"{post.sight.game}-{post.sight.id}.json", record)
