// The tree's matrix, whose cells light their plays in the tree, and the value by each route.

import { button, card, fill, html, keyed, message, sentence } from "../parts/dom.js";
import { number } from "../parts/numbers.js";
import { channel } from "../parts/server.js";

const ROUTES = {
  backward_induction: "Backward induction",
  normal_form: "The matrix's LP",
  sequence_form: "Sequence form",
};
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function routes({ values, agrees, notes, matrix }) {
  const route = ([key, name]) =>
    html(
      "div",
      html("dt", name),
      html(
        "dd",
        values[key]
          ? number(values[key])
          : html("span.hint", matrix ? "does not apply" : "not run"),
      ),
    );
  const verdict = agrees ? "✓ The routes agree, and nashpy confirms them." : "✗ Not confirmed.";
  return [
    html("dl.routes", Object.entries(ROUTES).map(route)),
    matrix && html("p.verdict", { class: { good: agrees } }, verdict),
    notes.map((note) => html("p.hint", sentence(note))),
  ];
}

export function createBridge(tree, page, lighted) {
  const [values, error] = [html("div.stack"), message()];
  const holder = html("div.scroll.tall", { onkeydown: move });
  const words = html("p.hint.cell-play", { role: "status" });
  const failed = (reason) => {
    for (const part of [values, holder, words]) fill(part);
    fill(error, reason.message);
    body.ariaBusy = false;
  };
  const [bridging, tracing] = [channel(page, failed), channel(page, failed)];

  function unlight() {
    tracing.cancel();
    holder.querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", false);
    fill(words, holder.firstChild && "Choose a cell to light its play in the tree.");
  }

  function light(row, column, value, cell) {
    const again = cell.ariaPressed === "true";
    unlight();
    if (again) return lighted(null);
    cell.ariaPressed = true;
    tracing.send("tree/cell", { tree, row, column }, ({ leaves }) => {
      const terms = leaves.map(([, odds, payoff]) => [number(odds), " × ", number(payoff)]);
      const sum = leaves.length > 1 && [terms.map((term, k) => [k > 0 && " + ", term]), " = "];
      fill(
        words,
        leaves.length > 1 ? "On average this play pays " : "This play pays ",
        sum,
        number(value),
        ".",
      );
      lighted(leaves.map(([leaf]) => leaf));
    });
  }

  function move(event) {
    const step = ARROWS[event.key];
    if (!step || !event.target.dataset.key) return;
    event.preventDefault();
    const [row, column] = event.target.dataset.key.split(",").map(Number);
    keyed(holder, `${row + step[0]},${column + step[1]}`)?.focus();
  }

  function table(matrix) {
    const cell = (row) => (value, column) => {
      const saddle = String(matrix.saddle_point) === `${row},${column}`;
      const attributes = {
        "data-key": `${row},${column}`,
        tabindex: row || column ? -1 : 0,
        "aria-pressed": false,
      };
      const choose = (event) => light(row, column, value, event.currentTarget);
      return html(
        "td",
        button(number(value), choose, {
          ...attributes,
          class: { saddle },
          title: saddle && "Saddle point",
        }),
      );
    };
    const heading = (side, scope) => (name, k) => {
      const weight = matrix[side][k];
      const played = weight !== "0" && html("span.played", weight === "1" ? "✓" : number(weight));
      return html(`th.${side}-side`, { scope, title: name }, html("span.label", name), played);
    };
    const line = (cells, row) =>
      html("tr", heading("row", "row")(matrix.rows[row], row), cells.map(cell(row)));
    const corner = html("td.corner", html("span.column-side", "MIN"), html("span.row-side", "MAX"));
    const head = html("thead", html("tr", corner, matrix.columns.map(heading("column", "col"))));
    return html("table.bridge", head, html("tbody", matrix.cells.map(line)));
  }

  function cancel() {
    bridging.cancel();
    unlight();
    body.ariaBusy = true;
  }

  function refresh() {
    cancel();
    bridging.send("tree/bridge", tree, (found) => {
      body.ariaBusy = false;
      fill(error);
      fill(values, routes(found));
      fill(holder, found.matrix && table(found.matrix));
      unlight();
    });
  }

  const body = html("div.stack", holder, words, values, error);
  return { element: card("The same game as a matrix", null, body), refresh, cancel, unlight };
}
