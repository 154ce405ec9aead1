"""The mailroom: with no relay, every player's mail as they would see it, with a reply box."""

from urllib.parse import urlsplit

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from engine import GAMES
from service.mail import mailroom_client
from service.mail.envelope import Envelope, Rejected
from service.mail.incoming.intake import receive
from service.matches.create import Creator, Guest, MatchPlan, create_match
from service.runtime.transaction import transaction
from service.text.names import one_line
from service.web.context import site
from service.web.loopback import is_loopback
from service.web.pages.layout import render, visitor_language

mailroom = Blueprint("mailroom", __name__, url_prefix="/mailroom")

_PROXY_HEADERS = ("forwarded", "via", "x-real-ip", "x-forwarded-")
_MAIL_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"
_DEMO_ADDRESS = "casey@example.org"


@mailroom.before_request
def keep_strangers_out() -> None:
    """It holds the key to every seat, so only a browser on this very machine may look."""
    is_proxied = any(name.lower().startswith(_PROXY_HEADERS) for name, _ in request.headers)
    is_foreign = not is_loopback(urlsplit(f"//{request.host}").hostname or "")
    if is_proxied or is_foreign or (request.method == "POST" and _is_from_another_site()):
        abort(403)


@mailroom.get("")
def show() -> str:
    addresses = mailroom_client.addresses(site())
    address = one_line(request.args.get("to", "")[:400]) or next(iter(addresses), "")
    mails = mailroom_client.mails_to(site(), address)
    wanted = request.args.get("mail", type=int)
    return render(
        "mailroom/mailroom.html",
        others=sorted(set(addresses) - {address}),
        address=address,
        mails=mails,
        mail=next((mail for mail in mails if mail.id == wanted), mails[0] if mails else None),
        as_text="text" in request.args,
        games=list(GAMES),
        latest=mailroom_client.latest(site()),
    )


@mailroom.get("/latest")
def latest() -> str:
    return str(mailroom_client.latest(site()))


@mailroom.get("/<int(max=2000000000):mail_id>")
def body(mail_id: int) -> Response:
    mail = mailroom_client.mail(site(), mail_id) or abort(404)
    return Response(mail.html, headers={"Content-Security-Policy": _MAIL_POLICY})


@mailroom.post("/<int(max=2000000000):mail_id>")
def reply(mail_id: int) -> ResponseReturnValue:
    mail = mailroom_client.mail(site(), mail_id) or abort(404)
    raw = mail.reply(request.form.get("text", ""))
    try:
        receive(site(), raw, Envelope(mail.address, (mail.reply_to,)))
    except Rejected:
        abort(413)
    return _when_answered(mail.address)


@mailroom.post("/demo")
def demo() -> ResponseReturnValue:
    game = GAMES.get(request.form.get("game") or next(iter(GAMES))) or abort(400)
    me = Guest("Casey", _DEMO_ADDRESS, language=visitor_language())
    plan = MatchPlan(game.id, [me, *[Guest(bot=True)] * (game.players[0] - 1)], turn_limit="none")
    with transaction(site()) as tx:
        create_match(tx, plan, Creator.VOUCHING_HOST)
    return _when_answered(_DEMO_ADDRESS)


def _when_answered(address: str) -> ResponseReturnValue:
    mailroom_client.wait_until_idle(site())
    return redirect(url_for(".show", to=address), 303)


def _is_from_another_site() -> bool:
    if fetch_site := request.headers.get("Sec-Fetch-Site"):
        return fetch_site not in ("same-origin", "none")
    return request.origin not in (None, "null", request.host_url.rstrip("/"))
