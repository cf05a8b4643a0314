// Steps through the derivation. The address names the step, so it can be shared.
const steps = [...document.querySelectorAll("#steps li")];
const frames = [...document.querySelectorAll("#frames section")];
const code = document.getElementById("code");
let current = 0;

function centre(element, pane) {
  if (!element) return;
  const inner = element.getBoundingClientRect();
  const outer = pane.getBoundingClientRect();
  pane.scrollTop += inner.top + inner.height / 2 - outer.top - outer.height / 2;
  if (pane !== code) pane.scrollLeft += inner.left + inner.width / 2 - outer.left - outer.width / 2;
}

// The code has each formula in a comment, above the lines that compute it.
function light(formulas) {
  let lit = false;
  for (const line of code.children) {
    const text = line.textContent.trim();
    if (text === "" || text === "}" || text.startsWith("//")) {
      lit = formulas.some((formula) => text === `// ${formula}` || text.startsWith(`// ${formula}  (`));
    }
    line.classList.toggle("lit", lit);
  }
  centre(code.querySelector(".lit"), code);
}

function show(number) {
  current = Math.max(0, Math.min(frames.length - 1, number));
  frames.forEach((frame, i) => (frame.hidden = i !== current));
  steps.forEach((step, i) => step.classList.toggle("current", i === current));
  document.getElementById("position").value = `${current + 1} / ${frames.length}`;
  document.getElementById("back").disabled = current === 0;
  document.getElementById("next").disabled = current === frames.length - 1;
  const made = [...frames[current].querySelectorAll(".made")];
  centre(steps[current], document.getElementById("steps"));
  centre(made[made.length >> 1], frames[current].querySelector("div"));
  const site = frames[current].querySelector("p code")?.textContent;
  light([site, ...made.map((node) => node.dataset.formula)].filter(Boolean));
  history.replaceState(null, "", `#${current + 1}`);
}

const named = () => (parseInt(location.hash.slice(1), 10) || 1) - 1;
steps.forEach((step, i) => step.addEventListener("click", () => show(i)));
for (const button of document.querySelectorAll("[data-section]")) {
  button.addEventListener("click", () => document.getElementById(button.dataset.section).scrollIntoView());
}
document.getElementById("back").addEventListener("click", () => show(current - 1));
document.getElementById("next").addEventListener("click", () => show(current + 1));
window.addEventListener("hashchange", () => show(named()));
document.addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (move && !event.altKey) {
    event.preventDefault();
    show(current + move);
  }
});
show(named());
