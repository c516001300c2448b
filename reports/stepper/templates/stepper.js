const stepper = document.getElementById("stepper");
const [slider, back, next, text, state, foundations] = [
  "slider", "back", "next", "text", "state", "foundations",
].map((name) => document.getElementById(`step-${name}`));
const table = stepper.querySelector(".table");
const last = frames.length - 1;

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function drawCard([name, ...styles]) {
  return element("div", ["card", ...styles].join(" "), name);
}

function show(number) {
  slider.value = number;
  const step = Number(slider.value);
  const frame = frames[step];
  text.replaceChildren(
    element("b", "", frame.heading), " ", frame.text, " ", element("span", "note", frame.note),
  );
  state.textContent = frame.state;
  foundations.replaceChildren(...frame.foundations.map(drawCard));
  if (frame.waste) {
    const stock = drawCard([frame.stock, frame.stock ? "back" : ""]);
    stepper.querySelector(".stock").replaceChildren(stock);
    stepper.querySelector(".waste").replaceChildren(...frame.waste.map(drawCard));
  }
  table.replaceChildren(
    ...frame.columns.map((cards) => element("div", "column", ...cards.map(drawCard))),
  );
  back.disabled = step === 0;
  next.disabled = step === last;
  // Neither box ever shrinks, so the page does not jump about between moves.
  for (const box of [text, table]) box.style.minHeight = `${box.offsetHeight}px`;
  document.dispatchEvent(new CustomEvent("stepped", { detail: step }));
}

back.addEventListener("click", () => show(Number(slider.value) - 1));
next.addEventListener("click", () => show(Number(slider.value) + 1));
slider.addEventListener("input", () => show(slider.value));
document.addEventListener("keydown", (event) => {
  const change = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const forTheBrowser = event.altKey || event.ctrlKey || event.metaKey;
  if (change && !forTheBrowser && event.target !== slider) show(Number(slider.value) + change);
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("[data-step]");
  if (link) show(link.dataset.step);
});
show(0);
