// Drawing a tree: ▲ for MAX, ▼ for MIN, ● for chance and a box for a payoff.

import { svg } from "../parts/dom.js";
import { drawnNumber, plain } from "../parts/numbers.js";
import { label, picture, shortened } from "../parts/pictures.js";
import { childrenOf, describe, moveOf } from "./tree-editor.js";

const [LEVEL, TOP, SIDE] = [100, 46, 28];
const SHAPES = {
  max: "M0-20 22 16h-44z",
  min: "M0 20 22-16h-44z",
  chance: "M0-18a18 18 0 0 0 0 36 18 18 0 0 0 0-36z",
};
const RELATIONS = { exact: "", lower: "≥", upper: "≤" };

const boxWidth = (text) => Math.max(36, 9 * Math.min(text.length, 8) + 12);

/** Leaves stand side by side, and a parent stands over the middle of its children. */
function layout(nodes) {
  const places = [];
  let edge = SIDE;
  function place(index, depth) {
    const below = childrenOf(nodes, index).map((child) => place(child, depth + 1));
    const words = 7 * Math.min(index ? moveOf(nodes, index).length : 0, 9);
    const room =
      Math.max(boxWidth(nodes[index].payoff ?? ""), words) + (nodes.length > 20 ? 8 : 30);
    edge += below.length ? (nodes.length > 20 ? 6 : 22) : room;
    const x = below.length ? (below[0] + below.at(-1)) / 2 : edge - room / 2;
    places[index] = { x, y: TOP + LEVEL * depth };
    return x;
  }
  place(0, 0);
  return { places, width: edge + SIDE, height: Math.max(...places.map(({ y }) => y)) + 34 };
}

function edge(nodes, index, places, classes) {
  const { parent, probability } = nodes[index];
  const [from, to] = [places[parent], places[index]];
  const along = (share) => [from.x + (to.x - from.x) * share, from.y + 16 + (LEVEL - 34) * share];
  const [x, y] = along(0.3);
  const [wordsX, wordsY] = along(0.7);
  const chance = nodes[parent].kind === "chance";
  const name = label(
    wordsX,
    wordsY - (chance ? 12 : 0),
    "middle",
    shortened(moveOf(nodes, index), 9),
  );
  const odds =
    chance && label(wordsX, wordsY + 4, "middle", shortened(probability ?? "", 7), { odds: true });
  return {
    line: svg("g.edge", { class: classes }, svg("path", { d: `M${along(0)}L${along(1)}` })),
    words: [
      svg("g.move", { class: classes }, name, odds),
      classes.cut && svg("path.cross", { d: `M${x - 6} ${y - 6}l12 12m0-12-12 12` }),
    ],
  };
}

function informationSets(nodes, places) {
  const last = new Map();
  return nodes.map(({ kind, infoset }, index) => {
    const name = ["max", "min"].includes(kind) && infoset?.trim();
    const [from, to] = [last.get(name), places[index]];
    if (name) last.set(name, to);
    if (!from) return null;
    const bend = `${(from.x + to.x) / 2} ${Math.min(from.y, to.y) - 44}`;
    return svg(`path.infoset.${kind}`, { d: `M${from.x} ${from.y}Q${bend} ${to.x} ${to.y}` });
  });
}

function leafShape(payoff) {
  const width = boxWidth(payoff);
  const box = svg("rect.shape", { x: -width / 2, y: -18, width, height: 36, rx: 7 });
  const exact = /^-?\d+(\/\d+)?$/.test(payoff);
  return [box, exact ? drawnNumber(payoff, 0, 0) : label(0, 0, "middle", shortened(payoff, 8))];
}

/** The value stands to the right of the node, and the window to its left. */
function innerShape(kind, known) {
  const shown = known?.value && RELATIONS[known.bound] + plain(known.value, 8);
  const width =
    shown &&
    boxWidth(known.value.split("/")[0] + RELATIONS[known.bound]) +
      (known.value.includes("/") ? 10 : 0);
  const badge = shown && [
    svg("rect", { x: 25, y: -16, width, height: 32, rx: 16 }),
    drawnNumber(known.value, 25 + width / 2, 0, RELATIONS[known.bound]),
  ];
  return [
    svg("path.shape", { d: SHAPES[kind] }),
    badge && svg("g.badge", { class: { settled: known.settled } }, badge),
    known?.alpha &&
      svg(
        "g.window",
        label(-27, -8, "end", `α ${plain(known.alpha, 7)}`),
        label(-27, 8, "end", `β ${plain(known.beta, 7)}`),
      ),
  ];
}

/** `look` has what the search knows of each node, and which nodes are selected, lit or pruned. */
export function drawTree(nodes, look, choose) {
  const { places, width, height } = layout(nodes);
  const ancestry = (index) => (index < 0 ? [] : [index, ...ancestry(nodes[index].parent)]);
  const lit = new Set((look.lit ?? []).flatMap(ancestry));
  const open = new Set(look.lit ? [] : ancestry(look.current ?? -1));
  const classesOf = (index) => ({
    pruned: !look.lit && ancestry(index).some((above) => look.skipped.has(above)),
    cut: !look.lit && look.skipped.has(index),
    fading: ancestry(index).some((above) => look.fading?.includes(above)),
    lit: lit.has(index),
    unlit: look.lit && !lit.has(index),
    open: open.has(index),
    seen: look.known.has(index),
  });
  const node = ({ kind, payoff }, index) => {
    const known = look.known.get(index);
    const { pruned, ...classes } = classesOf(index);
    const value =
      known?.value && kind !== "leaf" ? `, value ${RELATIONS[known.bound]}${known.value}` : "";
    const attributes = {
      transform: `translate(${places[index].x} ${places[index].y})`,
      role: "button",
      tabindex: index === (look.selected ?? 0) ? 0 : -1,
      "aria-label": describe(nodes, index) + value + (pruned ? ", pruned" : ""),
      "data-key": index,
      class: {
        ...classes,
        pruned,
        current: index === look.current,
        selected: index === look.selected,
        faulty: index === look.faulty,
      },
      onclick: () => choose(index),
    };
    const shape = kind === "leaf" ? leafShape(payoff ?? "") : innerShape(kind, known);
    const fault = index === look.faulty && label(0, -31, "middle", "⚠", { fault: true });
    return svg(`g.node.${kind}`, attributes, svg("circle.halo", { r: 28 }), shape, fault);
  };
  const edges = nodes.slice(1).map((_, k) => edge(nodes, k + 1, places, classesOf(k + 1)));
  const drawing = picture(
    width,
    height,
    "The game tree. Arrow keys move between its nodes.",
    informationSets(nodes, places),
    edges.map(({ line }) => line),
    edges.map(({ words }) => words),
    nodes.map(node),
    look.rising && rising(look.rising, places, nodes),
  );
  drawing.setAttribute("role", "group");
  drawing.style.setProperty("--width", `${width / 16}rem`);
  return drawing;
}

/** A value on its way from a node to its parent. */
function rising({ node, value }, places, nodes) {
  const [from, to] = [places[node], places[nodes[node].parent]];
  const style = { "--from": `${from.x}px, ${from.y}px`, "--to": `${to.x + 43}px, ${to.y}px` };
  return svg("g.rising", { style }, svg("circle", { r: 16 }), drawnNumber(value, 0, 0));
}
