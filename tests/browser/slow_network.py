"""A connection on which each request, and each answer, takes its own time."""

# In the page, so that requests really are under way together while the test goes on tapping.
_DELAY_FETCH = """(seed, longest) => {
    const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;
    const pause = () => new Promise(go => setTimeout(go, random() * longest / 2));
    const fetchNow = window.fetch;
    window.fetch = async (...request) => {
        await pause();
        const response = await fetchNow(...request);
        await pause();
        return response;
    };
}"""
_HOLD_FETCH = """passing => {
    const fetchNow = window.fetch;
    const released = new Promise(release => { window.release = release; });
    window.fetch = async (url, options) => {
        if (!passing.some(end => url.endsWith(end))) {
            window.isHolding = true;
            await released;
        }
        return fetchNow(url, options);
    };
}"""


def delay(page, seed, longest_ms=1000):
    """From the next page that is loaded on."""
    page.add_init_script(f"({_DELAY_FETCH})({seed * 7919 + 104729}, {longest_ms})")


def hold(page):
    """No request of the page's goes out until `release`."""
    page.evaluate(_HOLD_FETCH, [])


def hold_pages(page):
    """The page still hears that there is news, but cannot fetch it until `release`."""
    page.evaluate(_HOLD_FETCH, ["/pulse"])


def release(page):
    page.evaluate("window.release()")
