"""Tells the site's mail from the owner's, in a mailbox that may be somebody's personal one.

Before a mail is stored, we only ask whether it might be ours. What it holds is for the ruling to
say, and a mail that turns out to hold nothing for the site stays unread for the owner.
"""

from service.commands import Context, Reply, read_command, read_reply
from service.inbox.incoming_mail import IncomingMail
from service.inbox.route_mail import known_writer
from service.mail.addressing import answered_nonce, is_ours
from service.mail.incoming.intake import read_mail
from service.mail.parse import without_attachments
from service.mail.probe import is_probe
from service.messages import notices, refusals
from service.runtime.site import Site
from service.store import InboxRow

# What a player can ask with no mail of ours at hand.
_FRESH_VERBS = {"stop", "status", "away", "back", "set", "signin", "links", "rules", "help"}
# In a longer letter, "Stop" or "Help!" is more likely meant for the owner.
_LINES_OF_A_NOTE = 3


def has_our_token(site: Site, raw: bytes) -> bool:
    return _has_our_token(site, _read(site, raw))


def is_for_us(site: Site, raw: bytes) -> bool:
    mail = _read(site, raw)
    if _has_our_token(site, mail):
        return True
    if mail.robot:
        return False
    text = next((lines for part in mail.parts() if (lines := list(filter(str.strip, part)))), [])
    return _asks_for_match(site, mail) or _is_command(site, mail, text)


def is_for_the_owner(site: Site, inbox_id: int) -> bool | None:
    """Whether a stored mail should stay unread where it is. `None` until it is ruled on."""
    with site.store.read() as session:
        row = session.get(InboxRow, inbox_id)
    if row is None or row.set_aside_at:
        return False
    if row.notices is None:
        return None
    ruling = notices.from_json(row.notices)
    if notices.Ignored(why="robot") in ruling:  # It was stored, so it speaks of a mail of ours.
        return False
    if row.answers_id is None:
        return any(map(_leaves_doubt, ruling))
    return bool(ruling) and all(map(_is_about_chat, ruling))


def _is_about_chat(notice: notices.Notice) -> bool:
    if isinstance(notice, notices.Refused):
        # A reply that is nearly a move gives the move away.
        is_unread = notice.rule in (refusals.NoCommand.kind, refusals.TextLocked.kind)
        return is_unread and not notice.details.get("suggestion")
    if isinstance(notice, notices.NotPassedOn):
        return not notice.speaks_of_game
    return isinstance(notice, notices.Ignored | notices.SameAgain | notices.LastAnswer)


def _leaves_doubt(notice: notices.Notice) -> bool:
    """With no token, even a cry for help may be meant for the owner."""
    if isinstance(notice, notices.Refused):
        return notice.rule in (refusals.NoCommand.kind, refusals.NoMatch.kind)
    return isinstance(notice, notices.Ignored | notices.Help)


def _read(site: Site, raw: bytes) -> IncomingMail:
    return read_mail(site, without_attachments(raw), null_sender=False)


def _has_our_token(site: Site, mail: IncomingMail) -> bool:
    if answered_nonce(site, mail) is None:
        return bool(mail.bounced_nonces)
    # Our own mail to the mailbox's owner may have a token too, and must stay unread for them.
    is_from_us = mail.robot and is_ours(site.config, mail.sender or "")
    return not is_from_us or is_probe(site, mail) or mail.unsubscribes


def _asks_for_match(site: Site, mail: IncomingMail) -> bool:
    """A near miss, which may be about a new sweet shop, counts only from a named starter."""
    replies = read_reply([[mail.subject]], Context()), read_reply(mail.parts(), Context())
    verbs = {verb for reply in replies for verb in _verbs(reply)}
    if _is_named_starter(site, mail):
        verbs |= _exact_verbs([reply.miss.suggestion or "" for reply in replies if reply.miss])
    return bool(verbs & {"new", "club"})


def _is_command(site: Site, mail: IncomingMail, text: list[str]) -> bool:
    if len(text) <= _LINES_OF_A_NOTE:
        verbs = _exact_verbs([mail.subject]) | _verbs(read_reply([text], Context()))
    else:
        verbs = _exact_verbs(text[:1])
    if not (mail.sender and verbs & _FRESH_VERBS):
        return False
    if verbs <= {"help", "rules"} and _is_named_starter(site, mail):
        return True
    with site.store.read() as session:
        return known_writer(session, mail.sender, verbs) is not None


def _is_named_starter(site: Site, mail: IncomingMail) -> bool:
    return bool(site.config.starters) and site.config.lets_start(mail.sender)


def _exact_verbs(lines: list[str]) -> set[str]:
    return {command.verb for line in lines if (command := read_command(line, None))}


def _verbs(reply: Reply) -> set[str]:
    return {command.verb for command in reply.commands}
