// The docs may give an element any id but no class, so elements are found by class.

const search = document.querySelector(".search");
const box = search.querySelector("[type=search]");
const live = search.querySelector(".live");
const status = search.querySelector("[role=status]");
let typing, request;

function closeResults() {
  clearTimeout(typing);
  request?.abort();
  live.hidden = true;
}

function showResults(results) {
  live.replaceChildren(results);
  live.hidden = false;
  live.scrollTop = 0;
  status.textContent = results.querySelector(".count").textContent;
}

function failure() {
  const results = Object.assign(document.createElement("div"), { className: "results" });
  results.append(Object.assign(document.createElement("p"), { className: "count", textContent: "The server gave no results. Reload the page, or try again shortly." }));
  return results;
}

// XMLHttpRequest parses the answer, so that no string here ever becomes markup.
function ask() {
  request?.abort();
  request = new XMLHttpRequest();
  request.open("GET", `${search.action}?live&${new URLSearchParams(new FormData(search))}`);
  request.responseType = "document";
  request.onload = request.onerror = ({ target }) => showResults(target.response?.querySelector(".results") ?? failure());
  request.send();
}

function askSoon() {
  clearTimeout(typing);
  if (box.value.trim()) typing = setTimeout(ask, 80);
  else closeResults();
}

box.addEventListener("input", askSoon);
box.addEventListener("click", askSoon);
live.addEventListener("click", ({ target }) => target.closest("a") && closeResults());
for (const type of ["focusin", "pointerdown"]) {
  document.addEventListener(type, ({ target }) => search.contains(target) || closeResults());
}

search.addEventListener("keydown", (event) => {
  if (event.isComposing || live.hidden) return;
  const stops = [box, ...live.querySelectorAll("a")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
  } else if (event.key === "Escape") {
    closeResults();
    box.focus();
  } else {
    return;
  }
  event.preventDefault();
});

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== box && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    box.focus();
    box.select();
  }
});
box.placeholder = matchMedia("(hover: hover)").matches ? "Search, or press /" : box.placeholder;

// The server never guesses its own address, but the browser knows it.
const setup = document.querySelector(".setup[data-origin]");
for (const code of setup?.querySelectorAll("pre code") ?? []) {
  code.textContent = code.textContent.replaceAll(setup.dataset.origin, location.origin);
}

async function copy(code, button) {
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(code); // over plain HTTP, only a loopback page has a clipboard
    button.textContent = "Selected";
  }
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

for (const code of document.querySelectorAll("pre > code")) {
  const block = Object.assign(document.createElement("div"), { className: "copyable" });
  const button = Object.assign(document.createElement("button"), { textContent: "Copy", lang: "en", ariaLive: "polite" });
  button.addEventListener("click", () => copy(code, button));
  code.parentElement.replaceWith(block);
  block.append(code.parentElement, button);
}

const menu = document.querySelector(".menu");
function showCurrentPage() {
  const bottom = menu.querySelector(":scope > ul [aria-current]")?.getBoundingClientRect().bottom;
  if (bottom > innerHeight) menu.scrollTop += bottom - innerHeight / 2;
}
menu.addEventListener("toggle", showCurrentPage);
showCurrentPage();
