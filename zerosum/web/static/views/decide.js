// The Decide view: a table of actions by states of nature, under every criterion.

import { card, checkbox, fill, html, listed, message, setStale } from "../parts/dom.js";
import { createGrid, isTable, TABLE_SHAPE } from "../parts/grid.js";
import { decimal, number, score, toFloat, weighted, withDecimal } from "../parts/numbers.js";
import { createOpener } from "../parts/opener.js";
import { envelopePicture, pictureSaver } from "../parts/pictures.js";
import { channel } from "../parts/server.js";
import { evenMix, isMix, mixSliders, slider } from "../parts/sliders.js";
import { createWorking } from "../parts/working.js";

export const SHAPE = { table: TABLE_SHAPE, alpha: "string", prior: ["string"] };
export const START = {
  table: {
    cells: [
      ["20", "25", "30"],
      ["5", "45", "60"],
      ["-30", "30", "100"],
    ],
    rows: ["Hall", "Marquee", "Open air"],
    columns: ["Rain", "Cloud", "Sun"],
    title: "Where to hold the fair",
  },
  alpha: "1/2",
  prior: ["1/5", "1/2", "3/10"],
};
export function isSound({ table, alpha = "0", prior }) {
  return Boolean(table && prior) && isTable(table) && isMix([alpha, ...prior]);
}
export const stateOf = ({ prior, ...table }) => ({ table, prior });

const WORDS = { row: "Action", column: "State", left: "You", top: "Nature" };
const CRITERIA = {
  maximin: ["Maximin", "worst case"],
  maximax: ["Maximax", "best case"],
  laplace: ["Laplace", "plain average"],
  hurwicz: ["Hurwicz", "blend by α"],
  regret: ["Minimax regret", "greatest regret"],
  expected: ["Expected value", "under the prior"],
};
const action = (name) => html("b.row-side", name);

function figures(head, rows) {
  const table = html(
    "table.figures",
    html("thead", html("tr", html("td"), head)),
    html("tbody", rows),
  );
  return html("div.scroll", { tabindex: 0 }, table);
}

function criteriaTable({ criteria, actions }) {
  const across = (make) =>
    Object.entries(criteria).map(([key, criterion]) => make(criterion, CRITERIA[key]));
  const head = across((_, [name, meaning]) =>
    html("th", { scope: "col" }, name, html("small", meaning)),
  );
  const line = (name, k) => {
    const cell = ({ scores, best }) =>
      html("td", html("span.score", { class: { best: best.includes(k) } }, score(scores[k])));
    return html("tr", html("th.row-side", { scope: "row" }, name), across(cell));
  };
  const choices = across(({ best }) =>
    html(
      "td",
      listed(
        best.map((k) => action(actions[k])),
        " or ",
      ),
    ),
  );
  return figures(head, [
    actions.map(line),
    html("tr.choices", html("th", { scope: "row" }, "Choice"), choices),
  ]);
}

function regretTable({ regrets, actions, states, mixed }, minimize) {
  const head = states.map((name) => html("th.column-side", { scope: "col" }, name));
  const line = (name, k) =>
    html(
      "tr",
      html("th.row-side", { scope: "row" }, name),
      regrets[k].map((regret) => html("td", score(regret))),
    );
  const mix = (shares, name) => listed(weighted([...shares.entries()], name), ", ");
  return [
    figures(head, actions.map(line)),
    html(
      "dl.facts",
      html("dt", "Safest mix"),
      html(
        "dd",
        mix(mixed.actions, (k) => action(actions[k])),
        minimize ? " costs at most " : " gains at least ",
        withDecimal(mixed.value),
        " on average.",
      ),
      html("dt", "Worst prior"),
      html(
        "dd",
        mix(mixed.states, (k) => html("b.column-side", states[k])),
      ),
    ),
  ];
}

function hurwiczLines({ hurwicz, actions, criteria }, alpha) {
  const { best, scores } = criteria.hurwicz;
  const marker = {
    at: alpha,
    height: scores[best[0]],
    lines: best,
    label: `α = ${decimal(toFloat(alpha))}`,
  };
  const axis = "α, the weight on the best case";
  const range = ([start, end, names]) => [
    listed(names.map(action), " or "),
    " from ",
    number(start),
    " to ",
    number(end),
  ];
  return [
    envelopePicture({
      ...hurwicz,
      names: actions,
      marker,
      axis,
      description: "Each action's Hurwicz score against α.",
    }),
    html("figcaption", listed(hurwicz.ranges.map(range), ", and "), "."),
  ];
}

export function create(state, page) {
  const { table } = state;
  const [scores, regrets, figure, priors] = [
    html("div"),
    html("div.stack"),
    html("figure"),
    html("div"),
  ];
  const information = html("p.outcome", { role: "status" });
  const error = message();
  const deciding = channel(page, failed);
  const sample = "\tRain\tSun\nHall\t20\t30\nOpen air\t-30\t100\nProbability\t0.4\t0.6";
  const opener = createOpener(page, {
    view: "decide",
    kinds: ["decision"],
    problem: table,
    sample,
    retitled: changed,
  });
  const grid = createGrid(table, WORDS, changed, opener.paste);
  const choice = () => ({
    table,
    alpha: state.alpha,
    prior: state.prior.length ? state.prior : null,
  });
  const working = createWorking(page, () => ({ decision: choice() }));

  function changed() {
    if (state.prior.length && state.prior.length !== table.columns.length)
      state.prior = evenMix(table.columns.length);
    const names = table.columns.map((_, k) => grid.name("column", k));
    fill(priors, state.prior.length > 0 && mixSliders(names, state.prior, set("prior")));
    compare();
  }

  const set = (key) => (value) => {
    state[key] = value;
    compare();
  };

  function compare() {
    page.save();
    deciding.send("decide", choice(), (found) => {
      fill(error);
      grid.showError();
      fill(scores, criteriaTable(found));
      fill(regrets, regretTable(found, table.minimize));
      fill(figure, hurwiczLines(found, state.alpha));
      fill(
        information,
        found.evpi && ["Perfect information is worth ", html("b", score(found.evpi)), "."],
      );
      setStale(false, results, information, working.element);
      working.refresh();
    });
  }

  function failed(reason) {
    fill(error, !grid.showError(reason) && reason.message);
    setStale(true, results, information, working.element);
    working.clear();
  }

  const alpha = slider("Optimism α", state.alpha, (hundredths) => {
    set("alpha")(`${hundredths}/100`);
    alpha.set(state.alpha);
  });
  const costs = checkbox("Entries are costs", table.minimize, (minimize) => {
    table.minimize = minimize;
    compare();
  });
  const believes = checkbox("Use a prior", state.prior.length > 0, (on) => {
    state.prior = on ? evenMix(table.columns.length) : [];
    changed();
  });
  priors.dataset.side = "column";
  const payoffs = card("Payoffs", grid.adders, grid.element, error, html("div.card-foot", costs));
  payoffs.classList.add("centred", "no-margins");
  const outlook = card(
    "Your outlook",
    null,
    html("div.stack", alpha.element, believes, priors, information),
  );
  const results = html(
    "div.view",
    card("What each criterion chooses", null, scores),
    html(
      "div.columns",
      card("Hurwicz's lines", pictureSaver(figure, "hurwicz"), figure),
      card("Regrets, and the game against nature", null, regrets),
    ),
  );
  changed();
  return html(
    "div.view",
    opener.element,
    html("div.columns", payoffs, outlook),
    results,
    working.element,
  );
}
