"""Building a mail from a `Post`."""

from email.message import EmailMessage

from service.mail.addressing import message_id, reply_address
from service.play.post import Post
from service.play.site import Config


def compose(post: Post, config: Config) -> bytes:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = config.address, post.address, post.kind
    message["Reply-To"] = reply_address(config, post.reply_token)
    message["Message-ID"] = message_id(config, post.reply_token)
    message["X-Ghostpost-Kind"] = post.kind
    if post.sight:
        message["X-Ghostpost-Match"] = post.sight.id
    message.set_content(repr(post.remarks))
    return message.as_bytes()
