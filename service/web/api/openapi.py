"""`/api/openapi.json`, made from the app's routes and the models that they name."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from importlib.metadata import version
from inspect import getdoc
from typing import Any, TypeVar

from flask import Blueprint, current_app
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from engine import Json
from service.web.api.answers import Error

View = TypeVar("View", bound=Callable[..., Any])

api = Blueprint("openapi", __name__)

_SCHEMA = "#/components/schemas/{model}"
_TOKENS = {
    "host": "The site's GHOSTPOST_HOST_TOKEN.",
    "seat": "The last part of a seat's link.",
    "organiser": "The last part of an organiser's link to the club.",
}
_ERRORS = {
    400: "The body is not JSON of the right shape.",
    401: "The token is missing or unknown.",
    403: "The token is not one that this route takes.",
    404: "There is no such thing.",
    409: "The match is not at that point.",
    413: "The body is too large.",
    422: "What the body asks for is refused.",
    503: "The service is down for a moment.",
}


@dataclass(frozen=True)
class Operation:
    """As a decorator, it puts a view in the document. Among `tokens`, `None` stands for none."""

    answers: Mapping[int, type[BaseModel]]
    tokens: Sequence[str | None] = (None,)
    body: type[BaseModel] | None = None
    more_errors: Sequence[int] = ()
    headers: Mapping[str, str] = field(default_factory=dict)

    def __call__(self, view: View) -> View:
        _OPERATIONS[view] = self
        return view


_OPERATIONS: dict[Callable[..., Any], Operation] = {}


@api.get("/api/openapi.json")
def document() -> Json:
    paths: dict[str, Json] = {}
    for rule in current_app.url_map.iter_rules():
        view = current_app.view_functions[rule.endpoint]
        if operation := _OPERATIONS.get(view):
            [method] = (rule.methods or set()) - {"HEAD", "OPTIONS"}
            path = re.sub(r"<(\w+)>", r"{\1}", rule.rule)
            named = {"operationId": rule.endpoint.replace(".", "_"), "summary": getdoc(view)}
            paths.setdefault(path, {})[method.lower()] = named | _described(operation, path)
    tokens = {
        name: {"type": "http", "scheme": "bearer", "description": text}
        for name, text in _TOKENS.items()
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Ghostpost", "version": version("ghostpost")},
        "paths": paths,
        "components": {"schemas": _schemas(), "securitySchemes": tokens},
    }


def _described(operation: Operation, path: str) -> Json:
    ids = re.findall(r"{(\w+)}", path)
    errors = {413, 503, *operation.more_errors}
    errors |= {404} if ids else set()
    errors |= {401, 403} if any(operation.tokens) else set()
    errors |= {400, 422} if operation.body else set()
    responses = {
        str(status): {"description": _ERRORS.get(status, HTTPStatus(status).phrase)} | _json(model)
        for status, model in (dict.fromkeys(errors, Error) | dict(operation.answers)).items()
    }
    places = [
        *({"name": name, "in": "path", "required": True} for name in ids),
        *(
            {"name": name, "in": "header", "description": of}
            for name, of in operation.headers.items()
        ),
    ]
    described: Json = {
        "parameters": [place | {"schema": {"type": "string"}} for place in places],
        "security": [{token: []} if token else {} for token in operation.tokens],
        "responses": responses,
    }
    if operation.body:
        described["requestBody"] = {"required": True} | _json(operation.body)
    return described


def _json(model: type[BaseModel]) -> Json:
    schema = {"$ref": _SCHEMA.format(model=model.__name__)}
    return {"content": {"application/json": {"schema": schema}}}


def _schemas() -> Any:
    used = (model for each in _OPERATIONS.values() for model in (each.body, *each.answers.values()))
    models = filter(None, dict.fromkeys([Error, *used]))
    _, schemas = models_json_schema([(each, "validation") for each in models], ref_template=_SCHEMA)
    return schemas["$defs"]
