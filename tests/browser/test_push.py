"""Push in Chromium, from the tap that turns it on to the tap on a notification.

Chromium's own push service is never asked. The page gets the stand-in's subscription, and what the
stand-in decrypts is handed to the real service worker through the DevTools protocol.
"""

import json
import re

import pytest
from playwright.sync_api import Error, expect

from tests.browser.driving import Table, mailed_link
from tests.support.certificates import Certificates
from tests.support.host import ghostpost
from tests.support.needs import eventually
from tests.support.served import Served
from tests.support.stand_in import HANG, SECRET, StandIn

_SUBSCRIBING = """
const made = () => ({ ...SUBSCRIPTION, toJSON: () => SUBSCRIPTION });
PushManager.prototype.subscribe = async ({ applicationServerKey }) => {
  if (localStorage.isDown) throw new DOMException("No push service", "AbortError");
  localStorage.pushKey = applicationServerKey;
  return made();
};
PushManager.prototype.getSubscription = async () => (localStorage.pushKey ? made() : null);
"""
# Chromium forgets a notification that is asked for while it is still being put up.
_WATCH = """() => {
  const show = registration.showNotification.bind(registration);
  registration.showNotification = async (...given) => {
    await show(...given);
    [self.notification] = await registration.getNotifications();
  };
}"""
_SHOWN = "self.notification && [notification.title, notification.body]"
# Only a real tap may open or focus a window, so we note which the worker asks for.
_TAP = """async () => {
  const done = new Promise((resolve) => {
    clients.openWindow = async (url) => resolve(["open", url]);
    WindowClient.prototype.focus = async function () { resolve(["focus", this.url]); };
  });
  const tap = new NotificationEvent("notificationclick", { notification });
  tap.waitUntil = () => {};
  dispatchEvent(tap);
  return done;
}"""


@pytest.fixture(scope="module")
def certificates():
    return Certificates()


@pytest.fixture(scope="module")
def stand_in(certificates):
    with StandIn(certificates.server_context()) as server:
        yield server


@pytest.fixture(scope="module")
def site(browser, stand_in, certificates, tmp_path_factory):
    served = Served(tmp_path_factory.mktemp("site"), notify_hosts=stand_in.hosts)
    served.environment["SSL_CERT_FILE"] = str(certificates.write_authority(served.folder / "ca"))
    with served:
        yield served


@pytest.fixture
def phone(stand_in):
    return stand_in.phone()


@pytest.fixture
def page(tabs, phone):
    page = tabs.open(permissions=["notifications"])
    page.context.add_init_script(
        f"{{ const SUBSCRIPTION = {json.dumps(phone.subscription)}; {_SUBSCRIBING} }}"
    )
    return page


@pytest.fixture
def table(site):
    return Table(site, "ghoul")


def turn_on(page):
    page.locator("#push-offer button").click()
    expect(page.locator("#answer")).to_contain_text("This device will tell you")
    return eventually(lambda: page.context.service_workers, "the service worker")[0]


def hand_to_the_worker(page, site, shown):
    devtools, registrations = page.context.new_cdp_session(page), []
    devtools.on(
        "ServiceWorker.workerRegistrationUpdated",
        lambda update: registrations.extend(update["registrations"]),
    )
    devtools.send("ServiceWorker.enable")
    eventually(lambda: page.title() and registrations, "the registration")
    message = {"origin": site.url, "registrationId": registrations[0]["registrationId"]}
    devtools.send("ServiceWorker.deliverPushMessage", message | {"data": json.dumps(shown)})


def test_one_tap_turns_push_on_and_a_tap_on_the_notice_opens_the_seat(page, site, table, phone):
    path = table.path(1 - table.awaited())
    page.goto(path)
    worker = turn_on(page)
    assert page.evaluate("localStorage.pushKey") == site.request("GET", "/push-key").text
    expect(page.locator("#push-offer")).to_have_count(0)

    table.skip(1)
    (pushed,) = eventually(lambda: phone.shown, "the push")
    worker.evaluate(_WATCH)
    hand_to_the_worker(page, site, pushed)
    shown = eventually(lambda: worker.evaluate(_SHOWN), "the notification")
    assert shown == ["Your turn", pushed["body"]]
    assert worker.evaluate(_TAP) == ["focus", site.url + path]

    page.goto("/")
    eventually(lambda: worker.evaluate(_TAP) == ["open", path], "the seat's page to be gone")

    page.goto(path)
    page.get_by_text("Push and chat").click()
    page.get_by_role("button", name="Turn them off here").click()
    expect(page.locator("#answer")).to_contain_text("no more notifications")
    expect(page.locator("#push-offer")).to_be_visible()


def test_signing_out_ends_push_on_that_device(page, tabs, site, table):
    def sign_in():
        page.goto("/me")
        page.locator("input[name=address]").fill(address)
        page.keyboard.press("Enter")
        page.wait_for_url("**/me?sent")
        page.goto(eventually(lambda: {mailed_link(site, address, "in")} - used, "a link").pop())
        used.add(page.url.removeprefix(site.url))
        page.locator("main button").click()

    address, used = table.addresses[0], set()
    sign_in()
    turn_on(page)
    assert page.locator("#notifications").get_attribute("data-devices")
    # The page may ask for news once more before it is left.
    tabs.forgive(f"404 (Not Found) at {site.url}/me/pulse")
    page.get_by_role("button", name="Sign out").click()
    page.locator("input[name=address]").wait_for()
    sign_in()
    expect(page.locator("#push-offer")).to_be_visible()


def test_the_service_worker_never_serves_a_stale_table(page, tabs, table):
    path = table.path(1 - table.awaited())
    page.goto(path)
    turn_on(page)
    page.reload()
    assert page.evaluate("navigator.serviceWorker.controller.state") == "activated"
    page.goto("/")
    table.skip(1)
    response = page.goto(path)
    assert "Your turn" in response.text()
    assert not response.from_service_worker
    assert page.evaluate("caches.keys()") == []

    tabs.forgive("ERR_INTERNET_DISCONNECTED")
    page.context.set_offline(True)
    with pytest.raises(Error, match="ERR_INTERNET_DISCONNECTED"):
        page.reload()


def test_a_browser_that_cannot_subscribe_says_why(page, table):
    page.goto(table.path())
    page.evaluate("localStorage.isDown = true")
    page.locator("#push-offer button").click()
    expect(page.locator("#push-offer [role=alert]")).to_be_visible()

    for script, said in (
        ("Object.defineProperty(Notification, 'permission', { value: 'denied' })", "blocks our"),
        ("delete window.PushManager", "Add to Home Screen"),
    ):
        page.add_init_script(script)
        page.reload()
        page.get_by_text("Push and chat").click()
        expect(page.get_by_text(said)).to_be_visible()
        expect(page.locator("#push-offer")).to_be_hidden()


def test_chromium_would_put_the_site_on_a_home_screen(page, site, table):
    page.goto(path := table.path())
    found = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert found["errors"] == []
    assert found["manifest"]["startUrl"] == site.url + path
    assert found["manifest"]["display"] == "kStandalone"


def test_a_move_on_the_live_page_holds_the_next_turn_mail_back(page, site, table):
    seat = table.awaited()
    page.goto(table.path(seat))
    prompt, token = table.state(seat)["prompt"], table.path(seat).removeprefix("/s/")
    move = site.api(f"/matches/{table.id}/moves", token=token)[1][0]["move"]
    page.locator("input[name=move]:not([type=hidden])").evaluate(
        "(box, move) => { box.value = move; box.form.requestSubmit(); }", move
    )
    table.await_move(seat, prompt)
    table.skip(1)
    log = ghostpost("mail", table.addresses[seat], data=site.folder / "data")
    assert "The player has just moved on a live page" in log


def test_the_delivery_log_shows_a_push_that_hangs_and_the_mail_that_went(site, page, table, phone):
    phone.answer = HANG
    page.goto(table.path(seat := 1 - table.awaited()))
    turn_on(page)
    table.skip(1)

    def log():
        return ghostpost("mail", table.addresses[seat], data=site.folder / "data")

    eventually(lambda: "No answer within 4 seconds" in log(), "the timeout")
    assert re.search(r"turn +\S+ +sent\n", log())
    assert re.search(r"turn by push .* No answer", log())
    assert SECRET not in log() + site.log.read_text()
