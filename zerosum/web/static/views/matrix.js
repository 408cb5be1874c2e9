// The Matrix view: an editable game, with its solution following each edit.

import {
  button,
  card,
  checkbox,
  fill,
  html,
  listed,
  message,
  sentence,
  setStale,
  titleOf,
} from "../parts/dom.js";
import { createGrid, isTable, TABLE_SHAPE } from "../parts/grid.js";
import { approximation, number, percent, score, weighted } from "../parts/numbers.js";
import { createOpener } from "../parts/opener.js";
import { channel } from "../parts/server.js";
import { isMix } from "../parts/sliders.js";
import { createWorking, methodsFor } from "../parts/working.js";
import { createTrial } from "./matrix-trial.js";

export const SHAPE = { table: TABLE_SHAPE, player: new Set(["row", "column"]), mix: ["string"] };
export const START = {
  table: {
    cells: [
      ["3", "-1", "4"],
      ["-2", "1", "2"],
    ],
    rows: ["Top", "Bottom"],
    columns: ["Left", "Middle", "Right"],
    title: "A first game",
  },
  player: "row",
  mix: [],
};
export const isSound = ({ table, mix = [] }) => Boolean(table) && isTable(table) && isMix(mix);
export function stateOf(table) {
  return { table, player: table.columns.length === 2 && table.rows.length > 2 ? "column" : "row" };
}

const WORDS = { row: "Row", column: "Column", left: "Row", top: "Column" };

function share(exact) {
  const meter = html("span.meter", { style: { "--share": percent(exact) } });
  return html("div.share", { class: { unused: exact === "0" } }, number(exact), meter);
}

function annotations(found) {
  const removed = (side, k) => found.dominated.some((d) => d.player === side && d.strategy === k);
  const marks = (row, column) => ({
    saddle: found.saddle_points.some(([r, c]) => r === row && c === column),
    dominated: removed("row", row) || removed("column", column),
  });
  return { marks, row: found.row.map(share), column: found.column.map(share) };
}

function solution(found, name, minimize) {
  const named = (side, k) => html(`b.${side}-side`, name(side, k));
  const mix = (side, pairs) => weighted(pairs, (k) => named(side, k));
  const plays = (side) => [
    found[side].includes("1") && "Always ",
    listed(mix(side, [...found[side].entries()]), ", "),
  ];
  const [lower, upper] = [number(found.lower), number(found.upper)];
  const cell = ([row, column]) => ["(", named("row", row), ", ", named("column", column), ")"];
  const saddles = found.saddle_points;
  const removal = ({ player, strategy, by }, k) =>
    html("div", k > 0 && "then ", named(player, strategy), ", by ", listed(mix(player, by)));
  const facts = {
    "Row player": plays("row"),
    "Column player": plays("column"),
    Proof: minimize
      ? ["Row's mix pays at most ", upper, ", and Column's exacts at least ", lower, "."]
      : ["Row's mix wins at least ", lower, ", and Column's concedes at most ", upper, "."],
    "Saddle points": saddles.length
      ? [
          listed(saddles.slice(0, 6).map(cell), ", "),
          saddles.length > 6 && ` and ${saddles.length - 6} more`,
        ]
      : ["None: maximin ", score(found.maximin), " is below minimax ", score(found.minimax), "."],
    Dominated: [
      found.dominated.length ? found.dominated.map(removal) : "None, strictly.",
      !found.mixtures_tried && html("div.hint", "Mixtures are not tried in a game of this size."),
    ],
  };
  return [
    html(
      "p.value",
      html("span.hint", minimize ? "Value, as a cost" : "Value"),
      html("output", { "aria-label": "Value" }, number(found.value)),
      approximation(found.value),
    ),
    html(
      "dl.facts",
      Object.entries(facts).map(([term, fact]) => [html("dt", term), html("dd", fact)]),
    ),
  ];
}

function verdict(found) {
  const check = ({ algorithm, status, detail }) => [
    html("dt", titleOf(algorithm).replace(" howson", "–Howson")),
    html("dd", sentence(`${status}: ${detail}`)),
  ];
  const headline = found.agrees
    ? ["✓ nashpy agrees: a Nash equilibrium has the value ", number(found.value), "."]
    : "✗ nashpy did not confirm this solution.";
  return [
    html("p.verdict", { class: { good: found.agrees } }, headline),
    html("dl.facts.small", found.checks.map(check)),
  ];
}

export function create(state, page) {
  const { table } = state;
  const error = message();
  const answer = html("div");
  const checked = html("div", { role: "status" });
  const solving = channel(page, failed);
  const checking = channel(page, (reason) => fill(checked, html("p.message", reason.message)));
  const sample = "\tLeft\tRight\nTop\t3\t-1\nBottom\t-2\t1";
  const opener = createOpener(page, {
    view: "matrix",
    kinds: ["matrix"],
    problem: table,
    sample,
    retitled: changed,
  });
  const grid = createGrid(table, WORDS, changed, opener.paste);
  const trial = createTrial(state, page, grid.name);
  const working = createWorking(page, () => ({ table }), methodsFor(page, "matrix"));

  function changed(reshaped) {
    if (reshaped?.side === state.player) state.mix = [];
    if (reshaped) grid.annotate();
    page.save();
    solve();
  }

  function solve() {
    checking.cancel();
    trial.cancel();
    fill(checked);
    solving.send("matrix", table, (found) => {
      error.textContent = "";
      grid.showError();
      grid.annotate(annotations(found));
      fill(answer, solution(found, grid.name, table.minimize));
      setStale(false, result, trial.element, working.element);
      trial.refresh(found);
      working.refresh();
    });
  }

  function failed(reason) {
    grid.annotate();
    error.textContent = grid.showError(reason) ? "" : reason.message;
    setStale(true, result, trial.element, working.element);
    working.clear();
  }

  function check() {
    fill(checked, html("p.hint", "Asking nashpy…"));
    checking.send("matrix/verify", table, (found) => fill(checked, verdict(found)));
  }

  const costs = checkbox("Entries are Row's costs", table.minimize, (minimize) => {
    table.minimize = minimize;
    changed();
  });
  const key = html(
    "p.key",
    html("span", html("i.saddle"), "saddle point"),
    html("span", html("i.dominated"), "dominated"),
    html("span", html("i.meter"), "optimal mix"),
  );
  const payoffs = card(
    "Payoffs",
    grid.adders,
    grid.element,
    error,
    html("div.card-foot", costs, key),
  );
  payoffs.classList.add("centred");
  const result = card("Solution", button("Check against nashpy", check), answer, checked);
  solve();
  return html(
    "div.view",
    opener.element,
    html("div.columns", payoffs, result),
    trial.element,
    working.element,
  );
}
