"""Talking to the host. Each question has a flag that answers it beforehand."""

import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import click

from ghostpost.settings import BadSetting, checked, variable

T = TypeVar("T")


@dataclass(frozen=True)
class Flags:
    address: str | None
    imap: str | None
    smtp: str | None
    login: str | None
    password: str | None
    oauth_command: str | None
    done_folder: str | None
    starters: str | None
    mails_per_day: str | None
    base_url: str | None
    round_trip: bool
    wait: float
    service: bool | None
    overwrite: bool | None
    yes: bool


@dataclass(frozen=True)
class Dialogue:
    flags: Flags

    def ask(
        self,
        flag: str,
        question: str,
        read: Callable[[str], T],
        default: str | None = None,
        *,
        secret: bool = False,
    ) -> T:
        """`read` raises ValueError for a bad answer, which is asked for again if it was typed."""
        given = getattr(self.flags, flag)
        while True:
            is_typed = given is None and not self.flags.yes
            answer = default if given is None else given
            if is_typed:
                answer = click.prompt(question, default, hide_input=secret, show_default=not secret)
            if answer is None:
                raise click.ClickException(f"Give {option(flag)}, or leave out --yes to be asked.")
            try:
                return read(answer if secret else answer.strip())
            except ValueError as error:
                if not is_typed:
                    raise click.ClickException(f"{option(flag)}: {error}") from None
                say(str(error))

    def confirm(self, question: str, given: bool | None = None, *, default: bool) -> bool:
        if given is not None:
            return given
        return default if self.flags.yes else click.confirm(question, default)

    def may_overwrite(self, question: str) -> bool:
        return self.confirm(question, self.flags.overwrite, default=False)


def say(text: str) -> None:
    click.echo(textwrap.fill(text, 88, break_long_words=False, break_on_hyphens=False))


def heading(text: str) -> None:
    click.secho(f"\n{text}", bold=True)


def option(flag: str) -> str:
    return f"--{flag.replace('_', '-')}"


def setting(name: str) -> Callable[[str], str]:
    """Reads an answer as the setting of this name will be read."""

    def read(text: str) -> str:
        try:
            checked({name: text})
        except BadSetting as bad:
            if not str(bad).startswith(opening := f"{variable(name)} is wrong. "):
                raise  # One in the environment is wrong, which no answer can mend.
            raise ValueError(str(bad).removeprefix(opening)) from None
        return text

    return read
