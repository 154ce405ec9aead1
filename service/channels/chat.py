"""A post in each chat service's own form, in which a name is only text and mentions nobody."""

import json
import re
from html import escape

from engine import Json
from service.channels.http import Message
from service.render.posts import chat_line
from service.runtime.site import Config
from service.store import ChannelKind
from service.views.post import PostView

# A zero-width space after each keeps a name from becoming a mention or a link.
_MENTION_OR_LINK = re.compile(r"@|:(?=//)|\.(?=[A-Za-z]{2})")
_DISCORD_MARKUP = re.compile(r"[\\*_~`|<>\[\]#:]")
_SUPPRESS_EMBEDS = 1 << 2


def chat_message(config: Config, kind: ChannelKind, post: PostView) -> Message:
    line = _MENTION_OR_LINK.sub("\\g<0>\u200b", chat_line(post))
    link = config.base_url.rstrip("/") + post.path if config.base_url else ""
    match kind:
        case ChannelKind.DISCORD:
            text = _DISCORD_MARKUP.sub(r"\\\g<0>", line)
            quiet = {"allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
            return _as_json({"content": f"{text}\n{link}".strip(), **quiet})
        case ChannelKind.SLACK:
            text = f"{escape(line, quote=False)}\n{link}".strip()
            return _as_json({"text": text, "mrkdwn": False, "unfurl_links": False})
        case _:
            headers = {"Content-Type": "text/plain; charset=utf-8", "Title": "Ghostpost"}
            return Message(line.encode(), headers | ({"Click": link} if link else {}))


def _as_json(body: Json) -> Message:
    return Message(json.dumps(body).encode(), {"Content-Type": "application/json"})
