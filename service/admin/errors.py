"""How an order of the host is turned down."""


class AdminError(Exception):
    """The message tells the host why, and what to do instead."""
