// Draws a draft just as dock.html and engine/candy/hints.py do. It knows no rules: `legal` lists
// every whole choice, and the table has a link for each thing that may be picked.

const byId = (id) => document.getElementById(`candy-${id}`);
const all = (selector) => document.querySelectorAll(`.candy ${selector}`);
const without = (list, item) => list.filter((each) => each !== item);

function draw(draft, { tap, confirm }) {
  const { kind, room, choices, saved, says } = JSON.parse(byId("dock").dataset.legal);
  const [verb, ...words] = draft.split(" ");
  const [picks, plan] = kind === "plan" ? [[], words] : split(words);
  const write = (picks, plan = []) => [verb, ...picks, ...(picks.length && plan.length ? ["haunt"] : []), ...plan].join(" ");

  function offer(link, isPicked, next) {
    link.classList.toggle("picked", isPicked);
    link.ariaCurrent = isPicked || null;
    tap(link, next);
  }

  for (const link of all("[data-pick]")) {
    const { pick } = link.dataset;
    const isPicked = picks.includes(pick);
    offer(link, isPicked, write(isPicked ? without(picks, pick) : [...picks.slice(0, room - 1), pick]));
  }

  all(".hand").forEach((hand, set) => {
    hand.classList.toggle("settled", picks[set] !== "0");
    for (const link of hand.children) {
      const isPicked = picks[set] === link.dataset.ghost;
      offer(link, isPicked, write(picks.with(set, isPicked ? "0" : link.dataset.ghost), plan));
    }
  });

  for (const link of all("[data-step]")) {
    const { step } = link.dataset;
    const longer = [...plan, step].sort((a, b) => (a === "best") - (b === "best"));
    offer(link, plan.includes(step), write(picks, plan.includes(step) ? without(plan, step) : longer));
    const badge = link.querySelector("b");
    if (badge) badge.textContent = plan.includes(step) ? says.rank.replace("{}", plan.indexOf(step) + 1) : "";
  }

  const blank = write(kind === "ghost" ? picks.map(() => "0") : []);
  tap(byId("tap-undo"), draft === blank ? null : plan.length ? write(picks, plan.slice(0, -1)) : blank);

  const choice = choices[write(kind === "keep" ? [...picks].sort() : picks)];
  const move = plan.length && (choice || kind === "plan") ? write(picks, plan) : choice?.move;
  const isNew = Boolean(move) && move !== saved;
  const steps = plan.map((step) => (step === "best" ? says.best : says.place.replace("{}", step)));
  const planned = [says.plan.replace("{}", steps.join(says.else)), plan.includes("best") ? says.meaning : ""];
  const sentences = plan.length ? [kind === "ghost" ? choice?.says : "", ...planned] : [choice?.says, says.planless];
  byId("guide").textContent = isNew ? sentences.filter(Boolean).join(says.gap) : says.start;
  confirm(byId("actions"), isNew ? move : null, plan.length ? says.confirmPlan : says.confirm);
  byId("dock").classList.toggle("changed", isNew);
}

// A seal's plan follows the word "haunt".
function split(words) {
  const at = words.indexOf("haunt");
  return at < 0 ? [words, []] : [words.slice(0, at), words.slice(at + 1)];
}

document.addEventListener("ghostpost:draft", (event) => {
  event.preventDefault();
  draw(event.detail.draft, event.detail.controls);
});
