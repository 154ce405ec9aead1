"""Matches between players who have shown that they can move by mail."""

from tests.support.every_mail import gather

NAMES = ("Ada", "Bo", "Cy", "Di", "Ed", "Flo")


def practised_match(world, game, players, language="en", **plan):
    """They practise in an earlier match, whose mail is forgotten. Returns the new one's id."""
    names = NAMES[:players]
    earlier = gather(world, game, names, language)
    while not all(world.player(name).knows(game) for name in names):
        world.move(earlier)
    world.mails.clear()
    return gather(world, game, names, language, **plan)


def play_well(world, match_id, moves=1000):
    """Answer turn mails as the bot would, but with a plan only from every other seat."""
    for _ in range(moves):
        if not (awaited := world.awaited(match_id)):
            return
        number = world.seat(match_id, awaited[0]).number
        move = world.position(match_id).bot_move(number)
        if move.startswith("ghost") and number % 2:
            move = move.partition(" haunt")[0]
        world.reply(world.last(awaited[0], "turn"), move)
