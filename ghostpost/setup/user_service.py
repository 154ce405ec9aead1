"""A service of the user's own that runs `ghostpost serve`, under systemd or launchd."""

import getpass
import os
import plistlib
import shutil
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import platformdirs

_SERVE = [sys.executable, "-m", "ghostpost", "serve"]
_SECONDS = 90
_UNIT = """\
# Written by `ghostpost setup`.

[Unit]
Description=Ghostpost, board games by mail

[Service]
ExecStart={command}
WorkingDirectory={folder}
Environment={environment}
Restart=always
RestartSec=5
# It finishes the mail that it is sending, and a relay may take its time.
TimeoutStopSec=60
UMask=0077

[Install]
WantedBy=default.target
"""


class ServiceFailed(Exception):
    pass


@dataclass(frozen=True)
class Systemd:
    data: Path

    name = "systemd"
    how_to_read_log = "journalctl --user -u ghostpost"
    how_to_restart = "systemctl --user restart ghostpost"
    how_to_remove = "systemctl --user disable --now ghostpost"

    @property
    def file(self) -> Path:
        return platformdirs.user_config_path() / "systemd" / "user" / "ghostpost.service"

    @property
    def text(self) -> str:
        assignments = (f"{name}={value}" for name, value in _environment(self.data).items())
        return _UNIT.format(
            command=" ".join(map(_for_systemd, _SERVE)),
            folder=str(self.data).replace("%", "%%"),
            environment=" ".join(map(_for_systemd, assignments)),
        )

    def stop(self) -> None:
        with suppress(ServiceFailed):  # It is not there the first time.
            _run("systemctl", "--user", "stop", "ghostpost")

    def start(self) -> str:
        """Returns what becomes of it at a reboot."""
        _run("systemctl", "--user", "daemon-reload")
        _run("systemctl", "--user", "enable", "ghostpost")
        _run("systemctl", "--user", "restart", "ghostpost")
        try:
            _run("loginctl", "--no-ask-password", "enable-linger")
        except ServiceFailed:
            return (
                "It runs only while you are logged in. For it to start with the machine, run: "
                f"sudo loginctl enable-linger {getpass.getuser()}"
            )
        return "It starts with the machine, whether or not you log in."


@dataclass(frozen=True)
class Launchd:
    data: Path

    name = "launchd"

    @property
    def how_to_read_log(self) -> str:
        return f'tail "{self._log}"'

    @property
    def how_to_restart(self) -> str:
        return f"launchctl kickstart -k {self._domain}/ghostpost"

    @property
    def how_to_remove(self) -> str:
        return f'launchctl bootout {self._domain}/ghostpost; rm "{self.file}"'

    @property
    def file(self) -> Path:
        return Path.home() / "Library" / "LaunchAgents" / "ghostpost.plist"

    @property
    def text(self) -> str:
        job = {
            "Label": "ghostpost",
            "ProgramArguments": _SERVE,
            "WorkingDirectory": str(self.data),
            "EnvironmentVariables": _environment(self.data),
            "KeepAlive": True,
            "ExitTimeOut": 60,
            "Umask": 0o077,
            "StandardOutPath": str(self._log),
            "StandardErrorPath": str(self._log),
        }
        return plistlib.dumps(job).decode()

    def stop(self) -> None:
        with suppress(ServiceFailed):  # It is not loaded the first time.
            _run("launchctl", "unload", str(self.file))

    def start(self) -> str:
        _run("launchctl", "bootstrap", self._domain, str(self.file))
        return "After a reboot it starts when you log in. Clocks stand still while the Mac sleeps."

    @property
    def _domain(self) -> str:
        return f"gui/{os.getuid()}"

    @property
    def _log(self) -> Path:
        return self.data / "serve.log"


UserService = Systemd | Launchd


def user_service(data: Path) -> UserService | None:
    if sys.platform == "darwin":
        return Launchd(data)
    return Systemd(data) if shutil.which("systemctl") else None


def _environment(data: Path) -> dict[str, str]:
    """A service gets none of the shell's variables, and the OAuth command may need its PATH."""
    environment = {"GHOSTPOST_DATA": str(data), "PYTHONUNBUFFERED": "1"}
    environment["PATH"] = os.environ.get("PATH", os.defpath)
    if certificates := os.environ.get("SSL_CERT_FILE"):
        environment["SSL_CERT_FILE"] = str(Path(certificates).absolute())
    return environment


def _for_systemd(word: str) -> str:
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%") + '"'


def _run(*command: str) -> None:
    try:
        ended = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ServiceFailed(f"`{' '.join(command)}` failed: {error}") from None
    if ended.returncode:
        raise ServiceFailed(f"`{' '.join(command)}` failed: {' '.join(ended.stderr.split())}")
