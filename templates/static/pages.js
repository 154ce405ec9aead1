// Small comforts on every page. All of them work without this file.
(() => {
  "use strict";

  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone) {
    document.cookie = `zone=${encodeURIComponent(zone)}; path=/; max-age=31536000; samesite=lax`;
    for (const input of document.querySelectorAll("[data-zone]")) input.value ||= zone;
  }

  document.addEventListener("click", async ({ target }) => {
    const button = target.closest("[data-copy]");
    if (!button) return;
    const input = document.getElementById(button.dataset.copy);
    input.select();
    // There is no clipboard on a page without TLS. The link is then left selected.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(input.value);
    button.textContent = button.dataset.copied;
  });

  // A second click would abandon the first one's answer, and with it a sign-in's cookie.
  const PATIENCE_MS = 3000;
  window.addEventListener("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented) return;
    if (form.ariaBusy === "true") return event.preventDefault();
    form.ariaBusy = "true";
    setTimeout(() => { form.ariaBusy = null; }, PATIENCE_MS);
  });

  // A form that is reached by the Back button is a new one, and may open another match.
  window.addEventListener("pageshow", ({ persisted }) => {
    if (!persisted) return;
    const fresh = crypto.getRandomValues(new Uint32Array(4)).join("");
    for (const input of document.getElementsByName("once")) input.value = fresh;
  });
})();
