"""Flask's test client on a `World`, with just enough of a browser to follow links and forms."""

import re

from selectolax.lexbor import LexborHTMLParser

from service.web.app import WebConfig, create_app


class Page:
    def __init__(self, visitor, response):
        self.visitor, self.response = visitor, response
        self.status, self.path, self.html = (
            response.status_code,
            response.request.path,
            response.text,
        )
        self.tree = LexborHTMLParser(response.text)

    def all(self, selector):
        return self.tree.css(selector)

    def text(self, selector="main"):
        return " ".join(" ".join(each.text() for each in self.all(selector)).split())

    def attribute(self, selector, name):
        return self.all(selector)[0].attributes[name]

    def follow(self, selector):
        return self.visitor.get(self.attribute(selector, "href"))

    def submit(self, selector, **typed):
        """Post the form that holds this element, with its fields as they stand unless typed."""
        form = self.all(selector)[0]
        while form.tag != "form":
            form = form.parent
        fields = {}
        for field in form.css("input[name], select[name]"):
            holder = field
            if field.tag == "select":
                holder = field.css_first("[selected]") or field.css_first("option")
            can_tick = field.attributes.get("type") in ("radio", "checkbox")
            if can_tick and "checked" not in field.attributes:
                continue
            fields[field.attributes["name"]] = holder.attributes.get("value") or ""
        return self.visitor.post(form.attributes.get("action") or self.path, **fields | typed)

    def command(self, verb, **typed):
        return self.submit(f'input[name="verb"][value="{verb}"]', **typed)


class Visitor:
    """One browser, with its own cookies."""

    def __init__(self, world, **web):
        self.world = world
        self.client = create_app(world.site, WebConfig(**web)).test_client()

    def get(self, path, **headers):
        return Page(self, self.client.get(path, headers=headers, follow_redirects=True))

    def post(self, path, /, **fields):
        page = Page(self, self.client.post(path, data=fields, follow_redirects=True))
        self.world.run()
        return page

    def seat(self, match_id, name):
        return self.get(f"/s/{self.world.token(match_id, name)}")

    def sign_in(self, name):
        self.post("/me/link", address=f"{name.lower()}@example.org")
        return self.get(link_in(self.world.last(name), "in")).submit("main button")


def link_in(mail, kind):
    return re.search(rf"/{kind}/[a-z2-7]{{32}}", mail.text)[0]
