// The top of a view: the problem's title, and the three ways to open another.

import { button, field, html, message, select, sentence, textInput, titleOf } from "./dom.js";
import { channel } from "./server.js";

const LARGEST_FILE = 700_000;
const WORK_OUT = ["", "Work it out"];
const NAMES = [WORK_OUT, ["true", "Names"], ["false", "Numbers"]];

function base64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
    reader.readAsDataURL(file);
  });
}

/** The reader's options, which settle a table that could be read in two ways. */
function readingOptions(hints) {
  const set =
    (key, read = String) =>
    (text) => {
      hints[key] = text ? read(text) : undefined;
    };
  const marks = [WORK_OUT, [".", "Point"], [",", "Comma"]];
  return html(
    "div.tools",
    field("First row (--header)", select(NAMES, "", set("header", JSON.parse))),
    field("First column (--index)", select(NAMES, "", set("index", JSON.parse))),
    field("Decimal mark (--decimal)", select(marks, "", set("decimal"))),
    field("Sheet (--sheet)", textInput("", set("sheet"), { size: 8 })),
  );
}

/** `problem.title` is edited in place. `kinds` are those of the built-in games to offer. */
export function createOpener(page, { view, kinds, problem, sample, retitled }) {
  const hints = {};
  const error = message();
  const area = html("textarea", { rows: 7, placeholder: sample, spellcheck: "false" });
  const heading = html("h2", { id: "paste-heading" });
  const areaField = field("From a spreadsheet, or as CSV, Markdown, LaTeX, JSON or Gambit", area);
  const opening = channel(page, failed);
  let source = {};

  function send(next) {
    source = next;
    opening.send("open", { view, ...source, ...hints }, (found) => {
      const story = page.catalogue.games.find((game) => game.name === source.name)?.story;
      found.problem.title ||= story ? titleOf(source.name) : (source.name ?? "");
      dialog.close();
      page.open(found.view, found.problem, story ? [story] : found.notes);
    });
  }

  function showDialog(next) {
    source = next;
    heading.textContent = source.name ? `Open ${source.name}` : "Paste a problem";
    areaField.hidden = Boolean(source.name);
    area.value = source.text ?? area.value;
    error.textContent = "";
    if (!dialog.open) dialog.showModal();
  }

  function failed(reason) {
    showDialog(source);
    error.textContent = reason.message;
  }

  async function openFile() {
    const [file] = chooser.files;
    if (!file) return;
    source = { name: file.name.slice(-100), data: "" };
    try {
      if (file.size > LARGEST_FILE)
        throw new Error("This file is past the page's limit of 700 kB.");
      send({ ...source, data: await base64(file) });
    } catch (reason) {
      failed(reason);
    }
    chooser.value = "";
  }

  const chooser = html("input", { type: "file", hidden: true, onchange: openFile });
  const read = () => send(source.name ? source : { text: area.value });
  const dialog = html(
    "dialog",
    { "aria-labelledby": heading.id },
    heading,
    areaField,
    readingOptions(hints),
    error,
    html(
      "div.tools.end",
      button("Cancel", () => dialog.close()),
      button("Read it", read, { class: { primary: true } }),
    ),
  );
  const games = page.catalogue.games.filter((game) => kinds.includes(game.kind));
  const opened = games.find((game) => page.notes.includes(game.story));
  const examples = [["", "Examples…"], ...games.map(({ name }) => [name, titleOf(name)])];
  const retitle = (text) => {
    problem.title = text;
    retitled();
  };
  const title = textInput(problem.title ?? "", retitle, {
    "aria-label": "Title",
    placeholder: "Untitled",
  });
  const element = html(
    "div.opener",
    html("h1", title),
    html(
      "div.tools",
      select(examples, opened?.name ?? "", (name) => name && send({ name }), {
        "aria-label": "Examples",
        id: "examples",
      }),
      button("Paste…", () => showDialog({}), { id: "paste" }),
      button("Open a file…", () => chooser.click(), { id: "file" }),
    ),
    html("p.story", page.notes.map(sentence).join(" ")),
    chooser,
    dialog,
  );
  return { element, paste: (text) => send({ text }) };
}
