"""Positions from self-played matches, and their renderings."""

from functools import cache
from types import SimpleNamespace
from urllib.parse import quote

from markupsafe import Markup

from engine import Match, Setup
from engine.candy import Candy
from engine.selfplay import random_move
from service.render.environment import game_templates
from service.views.scene import Scene

NAMES = ("Ada", "<b>Zoë</b>", "Cy", "Di", "Ed", "Flo")

CONTROLS = SimpleNamespace(
    tap=lambda draft: f"?draft={quote(draft)}",
    confirm=lambda move, label: Markup('<form><button value="{}">{}</button></form>').format(
        move, label
    ),
)


def mailto(command):
    return f"mailto:play+{'t' * 32}@ghostpost.example.org?subject=Candy&body={quote(command)}"


@cache
def history(players, seed="a", deck=None, abilities="on"):
    """Each position with the events so far. The first seat has no plans, so it gets asked."""
    match = Match.start(Candy(Setup(players, seed, {"abilities": abilities}, deck)))
    positions = [(match, ())]
    while not match.over:
        seat = match.waiting[-1]
        match, _ = match.play(seat, match.bot_move(seat) if seat else random_move(match, seat))
        positions.append((match, positions[-1][1] + match.events))
    return positions


def scene_of(match, me, events=()):
    return Scene.of(match, NAMES[: match.game.setup.players], me, events)


def asked(kind, players=3):
    """The first position in which a seat has this kind of prompt, as a match and that seat."""
    return next(
        (match, seat)
        for seed in "abcdefgh"
        for match, _ in history(players, seed)
        for seat, prompt in match.prompts.items()
        if prompt.kind == kind
    )


def text_mail(scene, language="en"):
    macros = game_templates("candy", language).mail_text
    how = macros.how_to_move(scene) if scene.prompt else ""
    return macros.position(scene) + how + macros.details(scene)


def html_mail(scene, language="en"):
    macros, link = game_templates("candy", language).mail_html, scene.prompt and mailto
    how = macros.how_to_move(scene, link) if scene.prompt else ""
    return str(macros.position(scene, link)) + str(how) + str(macros.details(scene))


def page(match, scene, draft="", language="en"):
    hints, controls = (match.hints(scene.me, draft), CONTROLS) if scene.prompt else ({}, None)
    return game_templates("candy", language).page.table(scene, hints, draft, controls)
