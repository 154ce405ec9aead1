"""Stories that between them make a site send every kind of mail."""

from sqlmodel import update

from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.runtime.transaction import transaction
from service.store import Player

ADA, BO, CY = "ada@example.org", "bo@example.org", "cy@example.org"


def gather(world, game, names, language="en", **plan):
    """Open a match for these names, at Ada's address, Bo's and so on. Returns its id."""
    addresses = [ADA, BO, CY, "di@example.org", "ed@example.org", "flo@example.org"]
    guests = [
        Guest(name, address, language=language) if name else Guest(open=True)
        for name, address in zip(names, addresses, strict=False)
    ]
    creator = plan.pop("creator", Creator.VOUCHING_HOST)
    with transaction(world.site) as tx:
        match_id = create_match(
            tx, MatchPlan(game, guests, **{"seed": "fixed"} | plan), creator
        ).row.id
    world.run()
    return match_id


def awaited(world, match_id):
    """The name and the latest turn mail of the first who has to move."""
    seat = next(seat for seat in world.seats(match_id) if seat.awaited)
    return seat.name, world.last(seat.player.address, "turn")


def move(world, match_id, also=""):
    name, turn = awaited(world, match_id)
    return world.reply(turn, f"{world.legal_move(match_id, name)}\n\n{also}")


def every_mail(world, game, language="en", names=("Ada", "Bo", "Cy"), talk="Boo!", moves=6):
    """Returns the match's id, and a mail for each label."""
    mails = {}

    def ask(label, mail, text, **how):
        answers = world.reply(mail, text, **how)
        mails[label] = next(each for each in answers if each.to == mail.to)
        return mails[label]

    match_id = gather(world, game, [*names, None], language, creator=Creator.ANYONE)
    mails["confirm-start"] = world.last(ADA)
    ask("lobby", world.last(ADA), "join")
    mails["invitation"] = world.last(BO)
    ask("lobby-help", mails["invitation"], "help")
    ask("joined", mails["invitation"], "join")
    world.wait(days=4)
    mails["invitation-reminder"] = world.last(CY, "reminder")
    world.reply(world.last(CY), "join")
    ask("set", world.last(BO), "set time zone Tokyo")
    ask("begun", mails["lobby"], "start")

    first_turn = awaited(world, match_id)[1]
    for _ in range(moves):
        move(world, match_id)
    for address in (ADA, BO):
        for verb in ("note", "say"):
            seat = next(s for s in world.seats(match_id) if s.player.address == address)
            world.command(match_id, seat.name, verb, talk)
    for _ in range(3):
        move(world, match_id)
    name, turn = awaited(world, match_id)
    mails["turn"], mails["receipt"] = turn, [m for m in world.mails if m.kind == "receipt"][-1]
    if reveals := [mail for mail in world.mails if mail.kind == "reveal"]:
        mails["reveal"] = reveals[-1]
    ask("tried", turn, f"try {world.legal_move(match_id, name)}")
    ask("unread", turn, f"“{talk}”")
    ask("stale", first_turn, "discard RS" if game == "ghoul" else "ghost 1")
    ask("illegal", turn, "play RS A1" if game == "ghoul" else "ghost 99")
    ask("bad-date", turn, "away until 3/4")
    for command in ("help", "rules", "status", "resign"):
        ask(command, turn, command)
    ask("said", turn, f"say: {talk}")
    ask("alias", turn, "status", sender="other@example.org")

    world.wait(days=2)
    mails["reminder"] = world.last(turn.to, "reminder")
    world.wait(days=1, hours=1)
    world.reply(awaited(world, match_id)[1], "set digest on")
    world.wait(days=1)
    mails["digest"] = [mail for mail in world.mails if mail.kind == "digest"][-1]
    for label, command in (("no-match-help", "help"), ("sign-in", "sign in")):
        mails[label] = world.deliver(world.write(BO, command))[0]
    with world.site.store.write() as session:
        session.exec(update(Player).values(digest_at=None))
    world.reply(world.last(ADA, "turn"), "end")
    mails["end-proposed"] = world.last(BO)
    for address in (BO, CY):
        world.reply(world.last(address, "turn"), "end")
    mails["result"] = world.last(ADA, "result")
    return match_id, mails
