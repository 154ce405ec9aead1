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
  const fit = () => { frame.style.height = `${mail.documentElement.offsetHeight}px`; };
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(mail.documentElement);
  fit();
  mail.addEventListener("click", follow);
}

if (frame) window.addEventListener("load", unfold);

// With no mailbox in its address, the page would reload into whichever got mail last.
const { address } = document.getElementById("mailroom").dataset;
const here = new URL(location.href);
if (address) here.searchParams.set("to", address);
history.replaceState(null, "", here);

// A reload would cancel a link or a form that is on its way.
let isLeaving = false;
window.addEventListener("beforeunload", () => { isLeaving = true; });
window.addEventListener("pageshow", () => { isLeaving = false; });

const isInUse = () => isLeaving || reply?.value || document.querySelector(".mailboxes [open]");

setInterval(async () => {
  if (document.hidden || isInUse()) return;
  const latest = await fetch("/mailroom/latest").then((answer) => answer.text(), () => null);
  const isNews = /^\d+$/.test(latest) && latest !== document.getElementById("mailroom").dataset.latest;
  if (isNews && !isInUse()) location.reload();
}, 2000);
