"""Health, matches, stuck work and "where did my mail go?"."""

from functools import partial
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from service.admin.delivery_log import latest_mail
from service.admin.errors import AdminError
from service.admin.health import site_health
from service.admin.matches import page_of_matches
from service.admin.personal_data import plain_address
from service.admin.stuck import find_stuck, retry_all, retry_one
from service.mail.incoming.intake import read_mail
from service.players.lookup import UNDER_WAY
from service.store import Status
from service.text.names import one_line
from service.web.console.door import csrf_token, require_session
from service.web.context import site
from service.web.pages.layout import render

blueprint = Blueprint("console", __name__, url_prefix="/host")
blueprint.before_request(require_session)

_STATUSES = {
    "under way": UNDER_WAY,
    **{str(each): (each,) for each in Status},
    "all": tuple(Status),
}
_MOST_STUCK = 50
_LAST_PAGE = 1_000_000
_LONGEST_FIELD = 320


@blueprint.get("", strict_slashes=False)
def health() -> str:
    return _page("health", health=site_health(site()))


@blueprint.get("/matches")
def matches() -> str:
    status, sought = request.args.get("status", "under way"), _typed("q")
    oldest_first, number = request.args.get("order") == "oldest", request.args.get("page", 1, int)
    if status not in _STATUSES or not 0 < number <= _LAST_PAGE:
        abort(404)
    chosen = {"status": status, "q": sought, "order": "oldest" if oldest_first else "latest"}
    return _page(
        "matches",
        found=page_of_matches(site(), _STATUSES[status], sought, number, oldest_first=oldest_first),
        statuses=list(_STATUSES),
        chosen=chosen,
        number=number,
    )


@blueprint.get("/stuck")
def stuck() -> str:
    return _page("stuck", stuck=find_stuck(site(), _MOST_STUCK), most=_MOST_STUCK)


@blueprint.get("/mail")
def mail() -> ResponseReturnValue:
    typed = _typed("address")
    try:
        address = plain_address(typed)
    except AdminError:
        return _page("mail", address=typed, log=None), 422 if typed else 200
    log = latest_mail(site(), address, partial(read_mail, site()))
    return _page("mail", address=address, log=log)


@blueprint.post("/retry")
def retry() -> ResponseReturnValue:
    item = request.form.get("item", "")
    try:
        if item == "all":
            retry_all(site())
        else:
            retry_one(site(), item)
        retried = "all" if item == "all" else "one"
    except AdminError:
        retried = "none"
    address = _typed("address") or None
    return redirect(
        url_for(".mail" if address else ".stuck", address=address, retried=retried), 303
    )


def _typed(field: str) -> str:
    return one_line(request.values.get(field, "")[:_LONGEST_FIELD])


def _page(name: str, **values: Any) -> str:
    retried = request.args.get("retried")
    return render(f"host/{name}.html", here=name, csrf=csrf_token(), retried=retried, **values)
