// Editing a tree. Its nodes are a flat list in depth-first order, each with its parent's place.

import {
  button,
  capital,
  field,
  fill,
  html,
  keyed,
  message,
  select,
  textInput,
} from "../parts/dom.js";

const MOST_NODES = 200;
export const KINDS = { max: "MAX", min: "MIN", chance: "Chance", leaf: "Payoff" };
export const NODE_SHAPE = {
  kind: new Set(Object.keys(KINDS)),
  parent: "number",
  move: "string",
  payoff: "string",
  probability: "string",
  infoset: "string",
};

export function isTree(nodes) {
  const placed = ({ kind, parent }, index) =>
    kind &&
    (index ? parent < index && nodes[parent] && nodes[parent].kind !== "leaf" : parent === -1);
  return nodes?.length > 0 && nodes.length <= MOST_NODES && nodes.every(placed);
}

export const childrenOf = (nodes, parent) =>
  [...nodes.keys()].filter((k) => nodes[k].parent === parent);

export function moveOf(nodes, index) {
  const { move, parent } = nodes[index];
  return move?.trim() || String(childrenOf(nodes, parent).indexOf(index) + 1);
}

/** `at the root`, or `after bet, call`. */
export function placeOf(nodes, index) {
  const moves = (k) => (k ? [...moves(nodes[k].parent), moveOf(nodes, k)] : []);
  return index ? `after ${moves(index).join(", ")}` : "at the root";
}

export function describe(nodes, index) {
  const { kind, payoff } = nodes[index];
  return `${KINDS[kind]}${kind === "leaf" ? ` ${payoff}` : ""} ${placeOf(nodes, index)}`;
}

/** The place after the last node below this one. */
function endOf(nodes, index) {
  const end = nodes.findIndex((node, k) => k > index && node.parent < index);
  return end < 0 ? nodes.length : end;
}

function splice(nodes, start, end, ...added) {
  for (const node of nodes) if (node.parent >= end) node.parent += added.length - (end - start);
  nodes.splice(start, end - start, ...added);
}

function evenOdds(nodes, parent) {
  const children = nodes[parent].kind === "chance" ? childrenOf(nodes, parent) : [];
  for (const child of children) nodes[child].probability = `1/${children.length}`;
}

function addMove(nodes, parent) {
  const taken = childrenOf(nodes, parent).map((child) => moveOf(nodes, child));
  let move = taken.length + 1;
  while (taken.includes(String(move))) move += 1;
  const end = endOf(nodes, parent);
  splice(nodes, end, end, { kind: "leaf", parent, move: String(move), payoff: "0" });
  evenOdds(nodes, parent);
}

function setKind(nodes, index, kind) {
  const node = nodes[index];
  const grows = node.kind === "leaf";
  node.kind = kind;
  if (kind === "leaf") {
    node.payoff ??= "0";
    splice(nodes, index + 1, endOf(nodes, index));
  }
  if (grows) for (const _ of [1, 2]) addMove(nodes, index);
  evenOdds(nodes, index);
}

export function createEditor({ nodes }, changed, choose) {
  const element = html("div.editor", { role: "group", "aria-label": "The selected node" });
  const error = Object.assign(message(), { id: "node-error" });
  let shown = null;

  function reshape(change, next) {
    change();
    changed();
    choose(next);
  }

  function typed(label, key, attributes) {
    const edited = (text) => {
      nodes[shown][key] = text;
      changed();
    };
    return field(
      label,
      textInput(nodes[shown][key] ?? "", edited, { "data-key": key, size: 5, ...attributes }),
    );
  }

  function controls(index) {
    const { kind, parent } = nodes[index];
    const room = MOST_NODES - nodes.length;
    const kinds = Object.entries(KINDS).filter(
      ([other]) => kind !== "leaf" || room > 1 || other === kind,
    );
    const remove = () => {
      splice(nodes, index, endOf(nodes, index));
      evenOdds(nodes, parent);
    };
    const retype = (next) => reshape(() => setKind(nodes, index, next), index);
    return [
      field("Node", select(kinds, kind, retype, { "data-key": "kind" })),
      index > 0 && typed("Move to it", "move"),
      nodes[parent]?.kind === "chance" && typed("Probability", "probability"),
      kind === "leaf" && typed("Payoff to MAX", "payoff"),
      ["max", "min"].includes(kind) && typed("Information set", "infoset", { placeholder: "none" }),
      kind !== "leaf" &&
        button("+ Move", () => reshape(() => addMove(nodes, index), index), {
          "data-key": "add",
          disabled: room < 1,
        }),
      index > 0 &&
        button("Remove", () => reshape(remove, parent), {
          "data-key": "remove",
          disabled: childrenOf(nodes, parent).length < 2,
        }),
      button("Done", () => choose(null), { class: { quiet: true } }),
    ];
  }

  function show(index) {
    shown = index;
    element.classList.toggle("idle", index === null);
    const key = ["max", "min", "chance"].map((kind) =>
      html("span", html(`i.${kind}`), KINDS[kind]),
    );
    if (index === null)
      fill(element, html("p.key", key, html("span", "Choose a node to edit it.")), error);
    else fill(element, html("div.tools", controls(index)), error);
  }

  /** Shows an error that belongs to a node, and says whether it does. Without one, clears it. */
  function showError(reason) {
    const { node, field: key } = reason?.place ?? {};
    element.querySelector("[aria-invalid]")?.removeAttribute("aria-invalid");
    const box = node === shown && key && keyed(element, key);
    if (box) box.setAttribute("aria-invalid", "true");
    if (box) box.setAttribute("aria-describedby", error.id);
    const where = key && !box ? `${capital(key)} ${placeOf(nodes, node)}: ` : "";
    error.textContent = node === undefined ? "" : where + reason.message;
    return node !== undefined;
  }

  return { element, show, showError };
}
