"""What a push notification and a chat post say. Both are plain text."""

from service.messages import notices
from service.render.wording import Wording
from service.store import MailKind
from service.views.post import PostView


def notification(post: PostView) -> tuple[str, str]:
    """Its title and its body. A lock screen shows them, so they tell no more than a subject."""
    say, view = Wording(post.language, None, post.now), post.view
    words = say.macros("channels/posts.txt")
    others = say.listed(seat.name for seat in view.seats if seat.number != post.seat.number)
    which = words.match_with(say.game(view.game).title(), others)
    if post.kind == MailKind.RESULT:
        title, news = words.match_over(), say.outcome(view)
    elif post.kind == MailKind.NOTICE:
        title, news = words.take_back(), _about_take_back(post, say)
    elif post.kind == MailKind.REMINDER:
        nudged = notices.first(notices.Nudged, post.notices)
        title, news = words.reminder(nudged and nudged.name), ""
    else:
        title, news = words.your_turn(), say.game(view.game).news(view.scene)
    return title, _joined(which, say.title(view), news, _time_left(post, say))


def chat_line(post: PostView) -> str:
    say, view = Wording(post.language, None, post.now), post.view
    words = say.macros("channels/posts.txt")
    if post.kind == MailKind.RESULT:
        players = say.listed(seat.name for seat in view.seats)
        news = say.sentences(words.over_for(players), say.outcome(view))
    elif post.kind == MailKind.NOTICE:
        news = _about_take_back(post, say)
    elif post.kind == MailKind.REMINDER:
        news = words.still_turn_of(post.seat.name)
    else:
        news = words.turn_of(post.seat.name)
    return _joined(say.game(view.game).title(), say.title(view), news, _time_left(post, say))


def _about_take_back(post: PostView, say: Wording) -> str:
    """A request is told as the log tells it, since a post cannot be answered like a mail."""
    if asked := notices.first(notices.TakeBackAsked, post.notices):
        return str(say.macros("common/events.txt").wants_take_back(asked.name, asked.has_seen))
    return say.notice(post.notices[0], post.view)


def _time_left(post: PostView, say: Wording) -> str:
    if not post.seat.deadline or post.kind == MailKind.NOTICE:
        return ""
    left = say.time_left(post.seat.deadline)
    if not post.seat.reserve:
        return left
    reserve = say.time_left(post.now + post.seat.reserve)
    return str(say.macros("channels/posts.txt").with_reserve(left, reserve))


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
