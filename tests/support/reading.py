"""What would come of typing a mail's example."""

from service.commands import Context, read_reply


def moves_read(match, seat, text, mail=""):
    """The legal moves that the reply would play or try, or else be asked to choose among."""
    reply = read_reply([[text]], Context(match, seat, our_text=mail))
    return [match.check(seat, command.text) for command in reply.commands] or list(reply.likely)
