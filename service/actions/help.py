"""`help`, `rules`, `status` and `sign in`. Each only asks for a section of the answer."""

from service.actions.request import Request
from service.messages import notices


def help_(request: Request, _: str) -> None:
    request.answer(notices.Help())


def rules(request: Request, _: str) -> None:
    request.answer(notices.Rules() if request.match else notices.Help())


def status(request: Request, _: str) -> None:
    request.answer(notices.Status())


def sign_in(request: Request, _: str) -> None:
    request.require_mailbox()
    request.answer_by_mail = True
    if request.tx.site.config.base_url:
        request.answer(notices.SignIn())
    request.answer(notices.Status())
