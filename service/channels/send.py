"""Sending a post: claim it, render it, hand it over, and note what the other end said."""

from http import HTTPStatus

from service.channels import http
from service.channels.chat import chat_message
from service.channels.push import push_message
from service.outbox import posts
from service.runtime.retries import retried_on_failure
from service.runtime.site import Job, Site
from service.store import Channel, OutboxRow
from service.text.notify_urls import read_url
from service.views.post import post_view

_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)


def send_post(site: Site) -> None:
    if claimed := posts.claim(site):
        row, channel = claimed
        with retried_on_failure(site, OutboxRow, row.id):
            _send(site, row, channel)
        site.wake(Job.POST)  # the channel's next post has waited for this one


def _send(site: Site, row: OutboxRow, channel: Channel) -> None:
    assert channel.url
    url = read_url(channel.url)
    if not (url and url.is_among(site.config.notify_origins)):
        posts.failed(site, row, "Its host is no longer in GHOSTPOST_NOTIFY_HOSTS")
        return
    post = post_view(site, row, channel)
    if channel.is_push:
        message = push_message(site, channel, post)
    else:
        message = chat_message(site.config, channel.kind, post)
    try:
        _note(site, row, http.post(channel.url, message))
    except http.NoAnswer as error:
        posts.refused(site, row, str(error))


def _note(site: Site, row: OutboxRow, answer: http.Answer) -> None:
    status, why = answer.status, f"It answered {answer.status}"
    if 200 <= status < 300:
        posts.sent(site, row)
    elif status in _GONE:
        posts.gone(site, row, f"{why}, so it is gone and has been closed")
    elif status in _BUSY or status >= 500:
        posts.refused(site, row, why, answer.retry_after)
    else:
        posts.failed(site, row, f"{why}, a redirect" if 300 <= status < 400 else why)
