"""The host's pages at `/host`. A host may play too, so they show no hand, card, move or link."""

from flask import Flask

from service.web.console import door, pages


def add_console(app: Flask) -> None:
    for module in (door, pages):
        app.register_blueprint(module.blueprint)
