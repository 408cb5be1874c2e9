// Shows the view that the address names, and keeps the address up to date with its problem.

import { addressOf, fits, readAddress } from "./parts/address.js";
import { ask } from "./parts/server.js";
import * as decide from "./views/decide.js";
import * as matrix from "./views/matrix.js";
import * as play from "./views/play.js";
import * as practice from "./views/practice.js";
import * as tree from "./views/tree.js";

const VIEWS = { matrix, tree, play, decide, practice };
const main = document.querySelector("main");
const notice = document.querySelector("#notice");
const links = [...document.querySelectorAll("nav a")];
const linkTo = (name) => links.find((link) => link.dataset.view === name);
let leaving = new AbortController();
let catalogue;
let retry;

/** Storage can be switched off, and the page works without it. */
function stored(kind, key, value) {
  try {
    return value === undefined ? window[kind].getItem(key) : window[kind].setItem(key, value);
  } catch {
    return null;
  }
}

function remember(name, state) {
  const address = addressOf(name, state);
  linkTo(name).href = address;
  stored("sessionStorage", name, address);
  clearTimeout(retry);
  try {
    history.replaceState(null, "", address);
  } catch {
    retry = setTimeout(remember, 1000, name, state); // Safari limits how often this may be done
  }
}

function show(notes = []) {
  let { name, state, fault } = readAddress(location.hash);
  if (!Object.hasOwn(VIEWS, name)) [name, state] = ["matrix", null];
  const view = VIEWS[name];
  if (state !== null && !(fits(state, view.SHAPE) && view.isSound(state))) {
    [state, fault] = [null, "The problem in this address is damaged."];
  }
  notice.textContent = fault ? `${fault} Here is an example instead.` : "";
  state = { ...structuredClone(view.START), ...state };
  for (const link of links) link.ariaCurrent = link === linkTo(name) ? "page" : null;
  document.title = `${linkTo(name).textContent} · zerosum`;
  clearTimeout(retry);
  leaving.abort();
  leaving = new AbortController();
  const page = {
    catalogue,
    notes,
    open,
    signal: leaving.signal,
    save: () => remember(name, state),
  };
  main.replaceChildren(view.create(state, page));
  if (!fault) page.save();
}

/** Another problem is a new entry in the history, so that Back returns to this one. */
function open(name, problem, notes) {
  const focused = document.activeElement?.id;
  history.pushState(null, "", addressOf(name, VIEWS[name].stateOf(problem)));
  show(notes);
  if (focused) document.getElementById(focused)?.focus();
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  const other = theme === "dark" ? "light" : "dark";
  const button = document.querySelector("#theme");
  button.textContent = other === "dark" ? "Dark" : "Light";
  button.ariaLabel = `${button.textContent} theme`;
  button.onclick = () => {
    stored("localStorage", "theme", other);
    setTheme(other);
  };
}

const dark = matchMedia("(prefers-color-scheme: dark)");
dark.onchange = () =>
  setTheme(stored("localStorage", "theme") ?? (dark.matches ? "dark" : "light"));
dark.onchange();
for (const link of links) link.href = stored("sessionStorage", link.dataset.view) ?? link.href;
try {
  catalogue = await ask("catalogue");
  addEventListener("hashchange", () => show());
  show();
} catch (error) {
  notice.textContent = error.message;
}
