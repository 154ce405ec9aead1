"""The last step of `ghostpost setup`: starting the site, and seeing that it runs."""

import socket
import time
from contextlib import closing, suppress
from datetime import datetime

import click
from sqlalchemy import inspect
from sqlalchemy.exc import DBAPIError

from engine import GAMES
from ghostpost import wiring
from ghostpost.cli.common import counted
from ghostpost.settings import Settings
from ghostpost.setup.dialogue import Dialogue, heading, say
from ghostpost.setup.files import write_privately
from ghostpost.setup.user_service import ServiceFailed, UserService, user_service
from service.admin.matches import list_matches
from service.mail.incoming.connect import collect_from_now_on
from service.players.lookup import UNDER_WAY
from service.runtime.downtime import MAILBOX
from service.runtime.site import real_time
from service.store import Heartbeat, Store

START_SECONDS = 30.0
_BY_HAND = "Start the site with: ghostpost serve"


def launch(talk: Dialogue, settings: Settings, *, is_first_relay: bool) -> None:
    heading("Running the site")
    _prepare_store(settings, is_first_relay)
    service = user_service(settings.data)
    if service is None:
        say("There is no systemd or launchd here to keep it running after a reboot.")
        if talk.flags.service:
            raise click.ClickException(f"No service can be installed. {_BY_HAND}")
    question = (
        f"Run it as a {service and service.name} service of your own, now and after a reboot?"
    )
    if service and talk.confirm(question, talk.flags.service, default=not talk.flags.yes):
        _start(talk, service, settings)
    elif service and service.file.exists():
        say(f"The service takes new settings once you run: {service.how_to_restart}")
    else:
        say(_BY_HAND)
        say("If it is running already, restart it.")
    click.echo()
    starters = f" from {' or '.join(settings.starters)}" if settings.starters else ""
    say(f"To start a match, write to {settings.address}{starters}, with your friends in Cc.")
    click.echo(f"  Subject: new {next(iter(GAMES))}")


def _prepare_store(settings: Settings, is_first_relay: bool) -> None:
    """Note where the mailbox stands now: the host may write to it before they start the site."""
    try:
        wiring.open_store(settings, upgrade=_has_no_store(settings)).close()
        site = wiring.open_site(settings)
    except click.ClickException:  # It is of an older release, or its server is down.
        say("The site reads only mail that comes after its first start.")
        return
    with closing(site.store):
        collect_from_now_on(site)
        # Matches from trying it out would now write to real people.
        if is_first_relay and (under_way := len(list_matches(site, UNDER_WAY))):
            say(
                f"The store has {counted(under_way, 'match', 'matches')} under way, whose mail "
                "will go out through this mailbox. To end a demo, see `ghostpost matches` and "
                "`ghostpost cancel`."
            )


def _has_no_store(settings: Settings) -> bool:
    if settings.database_url:
        return False
    with suppress(DBAPIError), closing(Store(settings.store_url)) as store:
        return not inspect(store.engine).get_table_names()
    return False


def _start(talk: Dialogue, service: UserService, settings: Settings) -> None:
    file = service.file
    is_other = file.exists() and file.read_text(encoding="utf-8", errors="replace") != service.text
    if is_other and not talk.may_overwrite(f"{file} is there, and differs. Replace it?"):
        say(f"{file} stays as it is. To replace it, give --overwrite.")
    else:
        write_privately(file, service.text)
    service.stop()
    # A site that was started by hand reads the mailbox too, and must not pass for the service.
    obstacle = _why_it_cannot_listen(settings)
    try:
        after_reboot = service.start()
    except ServiceFailed as failure:
        raise click.ClickException(f"{failure}\nThe settings are saved. {_BY_HAND}") from None
    if obstacle:
        raise click.ClickException(
            f"The service is installed, but cannot start yet. {obstacle}\nIf `make run` or "
            "`ghostpost serve` is running, stop it, and the service starts by itself."
        )
    since, give_up = real_time(), time.monotonic() + START_SECONDS
    while not _has_read_mailbox(settings, since):
        if time.monotonic() > give_up:
            raise click.ClickException(
                "The service is installed, but has not read the mailbox.\n"
                f"Its log: {service.how_to_read_log}"
            )
        time.sleep(0.25)
    say(f"The site is running, and reads the mailbox. {after_reboot}")
    click.echo(f"  Its log     {service.how_to_read_log}")
    click.echo("  Check it    ghostpost doctor")
    click.echo(f"  Remove it   {service.how_to_remove}")


def _why_it_cannot_listen(settings: Settings) -> str | None:
    family = socket.AF_INET6 if ":" in settings.http.host else socket.AF_INET
    try:
        with wiring.binding("HTTP", settings.http):
            socket.create_server(settings.http, family=family).close()
    except click.ClickException as error:
        return error.message
    return None


def _has_read_mailbox(settings: Settings, since: datetime) -> bool:
    # The store may be of an older release until the service has started.
    with suppress(click.ClickException), closing(wiring.open_store(settings)) as store:
        with store.read() as session:
            heartbeat = session.get(Heartbeat, MAILBOX)
        return heartbeat is not None and heartbeat.at > since
    return False
