"""The pages. A GET changes nothing, and only workers change a match once it is open."""

from flask import Flask

from service.players.sign_in import SESSION_LASTS
from service.web.pages import (
    account,
    club,
    mail_links,
    new_club,
    open_seat,
    push,
    replay,
    rules,
    seat,
    spectators,
    start,
)
from service.web.pages.layout import error_page, remember_language

__all__ = ["add_pages", "error_page"]


def add_pages(app: Flask) -> None:
    # Were the cookie renewed by every request, another tab's poll could undo a signing out.
    app.config.update(PERMANENT_SESSION_LIFETIME=SESSION_LASTS, SESSION_REFRESH_EACH_REQUEST=False)
    of_matches = (start, seat, spectators, replay, rules, open_seat)
    for module in (*of_matches, mail_links, account, club, new_club, push):
        app.register_blueprint(module.pages)
    app.after_request(remember_language)
