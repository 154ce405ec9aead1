"""Gets an access token for XOAUTH2 from the host's own command, as mutt and msmtp do.

The command is run for each login. It knows when its token expires, and we do not. It runs in
the root folder, so that what works for `setup` works for a service too.
"""

import os
import re
import subprocess
import threading

_SECONDS = 30
_TOKEN = re.compile(rb"[!-~]{1,12000}")
# Such a command may rewrite a file of refresh tokens, which two at once could spoil.
_one_at_a_time = threading.Lock()


class NoToken(OSError):
    """The message quotes nothing that the command printed, since that may be a secret."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"GHOSTPOST_OAUTH_COMMAND {fault}. To see why, run it in {os.sep}.")


def access_token(command: str) -> str:
    try:
        with _one_at_a_time:
            ended = subprocess.run(
                command,
                shell=True,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                cwd=os.sep,
                timeout=_SECONDS,
            )
    except subprocess.TimeoutExpired:
        raise NoToken(f"took more than {_SECONDS} seconds") from None
    if ended.returncode:
        raise NoToken(f"exited with {ended.returncode}")
    if not _TOKEN.fullmatch(token := ended.stdout.strip()):
        raise NoToken("printed something other than one token")
    return token.decode()
