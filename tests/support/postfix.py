"""A Postfix of the tests' own, set up with the lines that deploy/postfix/ gives to hosts."""

import os
import shlex
import shutil
import smtplib
import subprocess
from pathlib import Path

from tests.support.daemon import Daemon
from tests.support.needs import missing, program

RECIPES = Path(__file__).parents[2] / "deploy" / "postfix"

_MAIN = """
compatibility_level = 3.6
myhostname = postfix.localhost
queue_directory = {folder}/queue
data_directory = {folder}/data
maillog_file = {folder}/server.log
maillog_file_prefixes = {folder}
inet_interfaces = 127.0.0.1
inet_protocols = ipv4
mydestination =
mynetworks =
alias_maps =
smtpd_relay_restrictions = reject_unauth_destination
smtpd_peername_lookup = no
lmtp_dns_support_level = disabled
default_transport = error:no route
relay_transport = error:no route
local_transport = error:no route
in_flow_delay = 0
queue_run_delay = 1s
minimal_backoff_time = 1s
maximal_backoff_time = 2s
"""
# There is no smtp client among these, so nothing can leave the machine.
_MASTER = """
127.0.0.1:{port} inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
qmgr unix n - n 1 1 qmgr
rewrite unix - - n - - trivial-rewrite
bounce unix - - n - 0 bounce
defer unix - - n - 0 bounce
trace unix - - n - 0 bounce
flush unix n - n - 0 flush
proxymap unix - - n - - proxymap
error unix - - n - - error
retry unix - - n - - error
lmtp unix - - n - - lmtp
anvil unix - - n - 1 anvil
scache unix - - n - 1 scache
postlog unix-dgram n - n - 1 postlogd
"""
_QUEUES = ["incoming", "active", "deferred", "bounce", "defer", "trace", "flush", "hold", "corrupt"]


class Postfix(Daemon):
    """Hands mail for play@`domain` to `lmtp_port`, or to the command `pipe`, a list of words.

    The command gets `--sender=` and `--recipient=` added. Postfix will not run it as root, so it
    runs as `pipe_user`, in `folder`, with an empty environment; that user must be able to reach
    the interpreter, which one under a private home folder rules out. Deferred mail is retried
    within seconds.
    """

    def __init__(self, domain, *, lmtp_port=None, pipe=None, pipe_user="nobody"):
        assert (lmtp_port is None) != (pipe is None), "Give either lmtp_port or pipe"
        self._postconf = program("postconf")
        if os.geteuid() != 0:
            missing("Postfix starts only as root")
        super().__init__()
        self.url = f"smtp://127.0.0.1:{self.port}"
        main = _MAIN.format(folder=self.folder) + _recipe("main.cf", {"games.example.org": domain})
        master = _MASTER.format(port=self.port)
        if pipe is None:
            main += _recipe("lmtp.cf", {"games.example.org": domain, "8024": lmtp_port})
        else:
            main += _recipe("pipe.cf", {"games.example.org": domain})
            master += self._pipe_service(pipe, pipe_user)
        self._configure(main, master)

    def send(self, sender, recipients, message):
        with smtplib.SMTP("127.0.0.1", self.port, "client.localhost", timeout=60) as client:
            client.sendmail(sender, recipients, message)

    def _pipe_service(self, command, user):
        script = self.folder / "deliver"
        script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
        script.chmod(0o755)
        ours = {
            "user=ghostpost": f"user={user}",
            "/var/lib/ghostpost": self.folder,
            "/opt/ghostpost/bin/ghostpost deliver": script,
        }
        return _recipe("master.cf", ours)

    def _configure(self, main, master):
        for name, text in {"main.cf": main, "master.cf": master}.items():
            (self.folder / name).write_text(text)
            os.utime(self.folder / name, (0, 0))  # Postfix waits for a fresh file to settle.
        (self.folder / "queue" / "pid").mkdir(parents=True)
        for name in ["data", *(f"queue/{each}" for each in [*_QUEUES, "private", "public"])]:
            (self.folder / name).mkdir()
            shutil.chown(self.folder / name, "postfix")

    def _launch(self):
        ask = [self._postconf, "-c", self.folder, "-h", "daemon_directory"]
        daemons = Path(subprocess.check_output(ask, text=True).strip())
        self._spawn(daemons / "master", "-c", self.folder, "-d")


def _recipe(name, replacements):
    text = (RECIPES / name).read_text()
    for theirs, ours in replacements.items():
        assert theirs in text, f"deploy/postfix/{name} no longer has {theirs}"
        text = text.replace(theirs, str(ours))
    return text
