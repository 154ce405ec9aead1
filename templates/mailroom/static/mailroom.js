// Comforts only: the mailroom works without any of this.

const reply = document.getElementById("reply");
const frame = document.querySelector(".opened iframe");

// A mail's command links fill in the reply box, and its other links leave the frame.
function follow(click) {
  const link = click.target.closest("a[href]");
  if (!link) return;
  click.preventDefault();
  const url = new URL(link.href);
  if (url.protocol !== "mailto:") return location.assign(url);
  reply.value = url.searchParams.get("body") ?? "";
  reply.focus();
}

function unfold() {
  const mail = frame.contentDocument;
  frame.style.height = `${mail.documentElement.scrollHeight}px`;
  mail.addEventListener("click", follow);
}

if (frame) window.addEventListener("load", unfold);

setInterval(async () => {
  if (document.hidden || reply?.value) return;
  const latest = await fetch("/mailroom/latest").then((answer) => answer.text(), () => null);
  if (/^\d+$/.test(latest) && latest !== document.getElementById("mailroom").dataset.latest) {
    location.reload();
  }
}, 2000);
