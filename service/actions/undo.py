"""`undo`: asking to take a move back, and the others' answers."""

from service.actions.request import Request
from service.commands import Command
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
    told = notices.TakeBackRefused(name=seat.name)
    undoable.let_stand(match, seat, told)
    if seat is not asker:
        match.tx.post(asker, MailKind.NOTICE, told)
    request.answer(notices.MoveStands())


def no(request: Request, _: str) -> None:
    """To any other question, `no` is the same as silence."""
    mail = MailContent.of(request.replies_to) if request.replies_to else MailContent()
    if which := dict(mail.confirms).get(ALLOW):
        refuse(request, which)
    elif can_call_off(mail):
        match, seat = request.playing()
        refuse(request, str(match.row.take_back_request) if seat.agrees_to_take_back else "")
    else:
        request.answer(notices.LeftAsItIs())


def can_call_off(mail: MailContent) -> bool:
    """Whether this mail says that a take-back waits, and has nothing else to be called off."""
    asks = mail.confirms or notices.awaiting_yes(mail.notices)
    if asks or notices.first(notices.EndAwaits, mail.notices):
        return False
    return bool(notices.first(notices.TakeBackAwaits, mail.notices))


def ask_again(request: Request) -> None:
    """A mail that we could not act on may have been an answer, and the next `yes` surely is."""
    match, asker = request.match, request.match and undoable.asker(request.match.row)
    if not (match and asker and request.way == Way.MAIL) or request.to_confirm:
        return
    if request.seat in undoable.undecided(match.row):
        request.answer(notices.TakeBackAsked(asker.name, has_seen_more(match, asker)))
        request.to_confirm.append(Command(ALLOW, str(match.row.take_back_request)))


def _ask_the_others(request: Request, match: LockedMatch, seat: Seat) -> None:
    asked = notices.TakeBackAsked(seat.name, has_seen_more(match, seat))
    others = undoable.undecided(match.row)
    match.log(events.WantsTakeBack(asked.has_seen), seat)
    match.row.take_back_request = match.row.revision
    for other in others:
        assert other.player
        match.notify(other, MailKind.NOTICE, asked)
        match.tx.post(other, MailKind.NOTICE, asked)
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
    """Whether it comes from an old page, or a mail that was written before the latest move."""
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
