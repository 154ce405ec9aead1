"""`help`, `rules`, `status` and `sign in`. The mail that answers them says the rest."""

from service.actions.request import Request


def help_(request: Request, _: str) -> None:
    request.remark("help")


def rules(request: Request, _: str) -> None:
    request.remark("rules" if request.match else "help")


def status(request: Request, _: str) -> None:
    request.remark("status")


def sign_in(request: Request, _: str) -> None:
    request.answer_by_mail = True
    if request.tx.site.config.base_url:
        request.remark("sign-in")
    request.remark("status")
