"""The host in a browser."""

from service.admin.console import new_link
from tests.support.pages import Visitor


def console_link(world):
    return f"/host/in/{new_link(world.site)}"


def signed_in_host(world):
    visitor = Visitor(world)
    assert visitor.get(console_link(world)).submit("main button").path == "/host"
    return visitor
