// Every page works without this. It adds completions and live progress.
"use strict";

// An ARIA combobox: arrows choose, Enter sends, Escape closes.
function complete(input) {
  const list = Object.assign(document.createElement("ul"), { id: "completions", role: "listbox", hidden: true });
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: "false" });
  input.setAttribute("aria-controls", list.id);
  input.after(list);
  let request, timer, typed, chosen;

  function show(texts) {
    const option = (text, at) =>
      Object.assign(document.createElement("li"), { id: `completion-${at}`, role: "option", textContent: text });
    list.replaceChildren(...texts.map(option));
    [chosen, typed, list.hidden] = [-1, input.value, !texts.length];
    input.ariaExpanded = String(!list.hidden);
    input.removeAttribute("aria-activedescendant");
  }

  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  async function ask() {
    const url = new URL(input.dataset.complete, location.href);
    url.searchParams.set("q", input.value);
    request = new AbortController();
    const response = await fetch(url, { signal: request.signal });
    show(response.ok ? (await response.json())[1] : []);
  }

  input.addEventListener("input", () => {
    cancel();
    timer = setTimeout(() => ask().catch(() => {}), 80);
  });
  input.addEventListener("blur", () => (cancel(), show([])));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, Escape: 0 }[event.key];
    if (step === undefined || list.hidden) return;
    event.preventDefault();
    if (!step) return show([]);
    const options = [...list.children];
    chosen = ((chosen + 1 + step + options.length + 1) % (options.length + 1)) - 1;
    options.forEach((option, at) => (option.ariaSelected = String(at === chosen)));
    input.value = options[chosen]?.textContent ?? typed;
    input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
  });
  // Before the field loses its focus.
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (event.target === list) return;
    input.value = event.target.textContent;
    input.form.requestSubmit();
  });
}

async function follow() {
  const shown = document.getElementById("progress");
  const response = await fetch("/crawl/progress");
  if (!response.ok) return;
  const next = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("progress");
  if (next.dataset.phase !== "running") return location.replace(location.pathname.startsWith("/documents") ? "/documents" : "/crawl");
  // Keyboard users keep their place.
  if (!shown.contains(document.activeElement)) shown.replaceWith(next);
}

const input = document.querySelector("[data-complete]");
if (input) {
  complete(input);
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    input.select();
    input.focus();
  });
}
if (document.querySelector("#progress[data-phase=running]")) {
  const again = () => setTimeout(() => follow().catch(() => {}).finally(again), 700);
  again();
}
