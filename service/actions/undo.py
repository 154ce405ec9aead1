"""`undo`: asking to take a move back, and the others' answers."""

from service.actions import replies
from service.actions.request import Request
from service.matches import undoable
from service.matches.locked import LockedMatch
from service.matches.take_back import has_seen_more, take_back
from service.messages import events, notices, refusals
from service.runtime.pending_mail import MailContent
from service.store import MailKind, Seat, Status, Way

ALLOW, REFUSE = "allow-undo", "refuse-undo"


def undo(request: Request, moved_for: str) -> None:
    """A page gives the key of the prompt that the move answered."""
    request.seated(Status.PLAYING)
    match, seat = request.playing()
    row = match.row
    if not row.allows_take_backs:
        raise refusals.NoTakeBacks()
    if not seat.undoable or _means_an_earlier_move(request, seat, moved_for):
        prompt = match.position.prompts.get(match.players.index(seat))
        is_sealed = prompt and prompt.secret and prompt.key == seat.moved_for
        raise refusals.StillSealed() if is_sealed else refusals.NothingToTakeBack()
    if undoable.asker(row):
        raise refusals.TakeBackAskedAlready(names=_names(undoable.undecided(row)))
    seat.agrees_to_take_back = True
    if undoable.undecided(row):
        _ask_the_others(request, match, seat)
    else:
        _carry_out(request, match, seat)


def allow(request: Request, which: str) -> None:
    match, seat, asker = _answering(request, which)
    seat.agrees_to_take_back = True
    match.changed()
    if undecided := undoable.undecided(match.row):
        request.answer(notices.TakeBackAwaits(names=_names(undecided)))
    else:
        _carry_out(request, match, asker)


def refuse(request: Request, which: str) -> None:
    match, seat, asker = _answering(request, which)
    undoable.let_stand(match, seat)
    if seat is not asker:
        match.notify(asker, MailKind.NOTICE, notices.TakeBackRefused(name=seat.name))
    request.answer(notices.MoveStands())


def no(request: Request, text: str) -> None:
    """To any other question, `no` is the same as silence."""
    asked = dict(MailContent.of(request.replies_to).confirms) if request.replies_to else {}
    if ALLOW in asked:
        refuse(request, asked[ALLOW])
    else:
        replies.no(request, text)


def _ask_the_others(request: Request, match: LockedMatch, seat: Seat) -> None:
    has_seen, others = has_seen_more(match, seat), undoable.undecided(match.row)
    match.log(events.WantsTakeBack(has_seen), seat)
    match.row.take_back_request = match.row.revision
    for other in others:
        assert other.player
        match.notify(other, MailKind.NOTICE, notices.TakeBackAsked(seat.name, has_seen))
        mail = request.tx.notify(other.player, MailKind.NOTICE)
        mail.confirms.append([ALLOW, str(match.row.take_back_request)])
    request.answer(notices.TakeBackAwaits(names=_names(others)))


def _carry_out(request: Request, match: LockedMatch, asker: Seat) -> None:
    take_back(match, asker)
    request.answer(notices.TakenBack(name=asker.name))


def _answering(request: Request, which: str) -> tuple[LockedMatch, Seat, Seat]:
    match, seat = request.playing()
    asker = undoable.asker(match.row)
    if asker is None or which != str(match.row.take_back_request):
        raise refusals.TakeBackOver()
    return match, seat, asker


def _means_an_earlier_move(request: Request, seat: Seat, moved_for: str) -> bool:
    """As an old page may, or a mail that was slow on its way."""
    if request.way != Way.MAIL:
        return moved_for not in ("", seat.moved_for)
    mail, moved_at = request.replies_to, seat.moved_at
    showed_the_move = mail is None or mail.entry >= (seat.undoable or 0)
    # A mail's Date has whole seconds.
    return not showed_the_move and bool(
        moved_at and request.sent_at < moved_at.replace(microsecond=0)
    )


def _names(seats: list[Seat]) -> list[str]:
    return [seat.name for seat in seats]
