"""What another mail server said, made fit for a host who also plays."""

import re

from service.runtime.tokens import TOKEN

_TOKENS = re.compile(f"{TOKEN.pattern}[a-z2-7]*", re.IGNORECASE)


def without_tokens(words: str) -> str:
    """A relay may quote the reply address or the link that it objects to."""
    return _TOKENS.sub("[token]", words)
