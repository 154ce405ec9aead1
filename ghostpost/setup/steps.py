"""The steps of `ghostpost setup`. No setting is written until the mailbox has passed its checks."""

import re
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path

import click
from imapclient.exceptions import IMAPClientError

from engine import Refusal
from ghostpost.settings import checked, local_values, settings_file, values_in, variable
from ghostpost.setup.account import Account, logged_in
from ghostpost.setup.dialogue import Dialogue, heading, say, setting
from ghostpost.setup.files import write_settings
from ghostpost.setup.launch import launch
from ghostpost.setup.round_trip import Lesson, round_trip
from service.mail.incoming.imap_folder import Declined, Folder
from service.mail.incoming.imap_login import MailboxDown
from service.mail.outgoing.smtp_errors import RelayDown, TryLater, Undeliverable
from service.text.addresses import checked_address
from service.text.normalize import normalize

Values = dict[str, str | None]
"""By the names of the settings' fields. `None` leaves one at its default."""

_NONE, _ANYONE = "none", "anyone"
_HIGHEST_CAP = 1_000_000
# The settings that a run replaces, and so may mend.
_REPLACED = {
    *("address", "imap_url", "relay_url", "imap_done_folder"),
    *("starters", "mails_per_day", "base_url"),
}


def set_up(talk: Dialogue) -> None:
    file = settings_file()
    saved = values_in(file)
    # A service sees neither this shell nor this folder, so what they set goes into the file too.
    local = {name: value for name, value in local_values().items() if name != "data"}
    known = saved | local
    checked({name: value for name, value in known.items() if name not in _REPLACED})
    say(
        "Ghostpost plays through an ordinary mailbox. It is best to make a new one for it: the "
        "Sent folder keeps every player's secrets, such as their hands and cravings, and a host "
        "who plays would come across them. Your own mailbox works too, if you stay out of Sent."
    )
    address = talk.ask("address", "\nThe mailbox's address", _address, known.get("address"))
    if "imap_url" in known and (former := known.get("address", address).lower()) != address:
        say(f"Replies to the mail that {former} has sent will no longer be read.")
    account = logged_in(talk, address, known)
    values: Values = {"smtp_in": _NONE, **known, "address": address}
    values |= {"imap_url": account.imap_url, "relay_url": account.relay_url}
    values |= {"oauth_command": account.oauth_command}
    values |= _choices(talk, account, known)
    values |= _way_of_replies(talk, account, values["imap_done_folder"], known)
    settings = checked({name: value for name, value in values.items() if value})
    _save(talk, file, saved, values)
    if stale := [variable(name) for name, value in local.items() if values[name] != value]:
        say(f"Remove {', '.join(stale)} from this shell or from .env, which count for more.")
    settings = settings.model_copy(update={"data": file.parent})
    launch(talk, settings, is_first_relay="relay_url" not in known)


def _choices(talk: Dialogue, account: Account, known: Mapping[str, str]) -> Values:
    is_rerun = known.get("address") == account.address

    if "address" in known and not is_rerun:  # That cap was made for another provider.
        known = {name: value for name, value in known.items() if name != "mails_per_day"}

    def earlier(name: str, unset: str, first_time: str | None) -> str | None:
        return known.get(name, unset if is_rerun else first_time)

    heading("Choices")
    say("Stored replies are moved out of the inbox, so that you do not see a sealed move.")
    done_folder = talk.ask(
        "done_folder",
        "Folder for them, or none",
        lambda name: _done_folder(account, name),
        earlier("imap_done_folder", _NONE, "Ghostpost"),
    )
    say(
        "Whoever starts a match can have this mailbox send invitations. Give your own address, "
        "from which you will play, and any other addresses or domains."
    )
    starters = talk.ask(
        "starters",
        "Who may start matches, or anyone",
        _starters,
        # Nobody plays from a new mailbox, so its address is no answer to suggest.
        earlier("starters", _ANYONE, account.address if talk.flags.yes else None),
    )
    say("Providers block a mailbox that sends too much. At the cap, mail and clocks wait.")
    cap = talk.ask(
        "mails_per_day",
        "Most mails a day, or none",
        _cap,
        earlier("mails_per_day", _NONE, str(account.provider.daily_cap)),
    )
    say("Mail is enough to play. It also links to the web pages, if players can reach them.")
    base_url = talk.ask(
        "base_url", "Their public URL, or none", setting("base_url"), known.get("base_url", _NONE)
    )
    return {
        "imap_done_folder": done_folder,
        "starters": starters,
        "mails_per_day": cap,
        "base_url": base_url,
    }


def _address(text: str) -> str:
    address = setting("address")(normalize(text).rpartition("<")[2].rstrip(">"))
    if "+" in address:
        raise ValueError("Write the address without its plus part. Ghostpost adds its own.")
    return checked_address(address)


def _done_folder(account: Account, name: str) -> str | None:
    if name.lower() in (_NONE, ""):
        return None
    if name.lower() in ("y", "yes", "n", "no"):
        raise ValueError("Write a folder's name, or none.")
    setting("imap_done_folder")(name)
    try:
        with closing(Folder(account.mailbox)) as inbox:
            inbox.make_done_folder(name)
    except (Declined, MailboxDown) as error:
        raise ValueError(f"That folder cannot be used. Choose another name. ({error})") from None
    return name


def _cap(text: str) -> str | None:
    if text.lower() == _NONE:
        return None
    digits = normalize(text).replace(",", "")
    if not (re.fullmatch("[1-9][0-9]{0,9}", digits) and int(digits) <= _HIGHEST_CAP):
        raise ValueError(f"Write a number from 1 to {_HIGHEST_CAP:,}, or none.")
    return digits


def _starters(text: str) -> str | None:
    words = normalize(text).lower().replace(",", " ").replace(";", " ").split()
    if words == [_ANYONE]:
        return None
    try:
        for word in words or [""]:
            checked_address(word if "@" in word.lstrip("@") else f"a@{word.lstrip('@')}")
    except Refusal:
        raise ValueError(f"{word!r} is neither an address nor a domain.") from None
    return ",".join(words)


def _way_of_replies(
    talk: Dialogue, account: Account, done_folder: str | None, known: Mapping[str, str]
) -> Values:
    if not talk.flags.round_trip:
        is_rerun = known.get("address") == account.address
        return {} if is_rerun else {"plus_addressing": "off", "relay_keeps_message_id": None}
    heading("Round trip")
    say(f"Sending two mails to {account.address}, and waiting for them ...")
    lesson = _lesson(account, done_folder, talk.flags.wait)
    kept = lesson.kept
    for what, works in (
        ("Plus addresses arrive", lesson.plus_arrives),
        ("Reply-To survives", kept.reply_to),
        ("Message-ID survives", kept.message_id),
    ):
        click.echo(f"  {what:<22} {'yes' if works else 'no'}")
    if lesson.is_junk:
        say("The mail landed in the junk folder. Ask players to look in theirs.")
    if lesson.plus_arrives and kept.reply_to:
        say("A reply will be known by the address that it goes to.")
        return {"plus_addressing": "on", "relay_keeps_message_id": None}
    way = "the mail that it answers" if kept.message_id else "a code in its subject"
    say(f"A reply will be known by {way}.")
    return {"plus_addressing": "off", "relay_keeps_message_id": "yes" if kept.message_id else "no"}


def _lesson(account: Account, done_folder: str | None, seconds: float) -> Lesson:
    try:
        with closing(account.relay()) as relay:
            lesson = round_trip(account.address, relay, account.mailbox, done_folder, seconds)
    except (RelayDown, TryLater, Undeliverable) as refusal:
        raise click.ClickException(
            f"{refusal}\nCheck that this login may send as {account.address}, and that the "
            "account is not blocked for sending too much."
        ) from None
    except (MailboxDown, OSError, IMAPClientError, LookupError):
        raise click.ClickException("The mailbox broke off. Run this again.") from None
    if lesson is None:
        raise click.ClickException(
            f"The mail was sent, but did not come back within {seconds:g} seconds.\nCheck that "
            f"{account.address} is this mailbox's address, and that no filter moves its mail. Give "
            "it longer with --wait. If the provider keeps mail to oneself out of the inbox, "
            "--no-round-trip takes settings that need neither plus addresses nor Message-ID."
        )
    return lesson


def _save(talk: Dialogue, file: Path, saved: Mapping[str, str], values: Values) -> None:
    heading("Settings")
    changes = {name: value for name, value in values.items() if saved.get(name) != value}
    if saved and changes:
        say(f"In {file}, this changes {', '.join(map(variable, changes))}.")
        if not talk.may_overwrite("Change the file?"):
            raise click.ClickException("The file is as it was. To change it, give --overwrite.")
    write_settings(file, changes)
    say(f"They are in {file}, which only you can read.")
