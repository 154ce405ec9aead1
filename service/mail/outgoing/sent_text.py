"""What a mail of ours said, so that a reply's copy of it is not taken for the player's words."""

from dataclasses import replace

from service.mail.outgoing.links import Links
from service.mail.outgoing.quote_guard import guard_text
from service.mail.parse.html_text import html_lines
from service.render.mail import render_mail
from service.runtime.site import Site
from service.store import OutboxRow
from service.views.mail import MailView, mail_view


def sent_text(site: Site, row: OutboxRow) -> str:
    """The subject and both parts. Mail is kept as data, so it is rendered again."""
    mail = mail_view(replace(site, now=lambda: row.tried_at or row.created_at), row)
    # The player may have been new to the game when it was sent, and then it also taught.
    forms = [mail, replace(mail, knows_game=False)] if mail.knows_game else [mail]
    return "\n".join(_text_of(form, site) for form in forms)


def _text_of(mail: MailView, site: Site) -> str:
    rendered = render_mail(mail, Links(mail, site.config))
    as_shown = (line.text for line in html_lines(rendered.html))
    return "\n".join([rendered.subject, guard_text(rendered.text), *as_shown])
