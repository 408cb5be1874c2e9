// Sliders for probabilities: moving one rescales the others, so that they always sum to 1.

import { fill, html, message, textInput } from "./dom.js";
import { percent, toFloat } from "./numbers.js";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const evenMix = (count) => Array(count).fill(`1/${count}`);
export const isMix = (mix) => mix.every((share) => /^\d+(\/[1-9]\d*)?$/.test(share));

/** Those above the moved slider hold still while they can, so a mix can be set from the top down. */
function rebalanced(mix, moved, hundredths) {
  const above = mix.slice(0, moved).map(toFloat);
  const below = mix.slice(moved + 1).map(toFloat);
  const rest = 100 - hundredths;
  const kept = below.length ? Math.min(Math.round(100 * sum(above)), rest) : rest;
  return [...divided(kept, above), hundredths, ...divided(rest - kept, below)].map(
    (share) => `${share}/100`,
  );
}

/** Whole shares of the total, in proportion to the weights. */
function divided(total, weights) {
  const given = sum(weights) ? weights : weights.map(() => 1);
  const upTo = (count) => Math.round((total * sum(given.slice(0, count))) / sum(given));
  return given.map((_, k) => upTo(k + 1) - upTo(k));
}

/** `1/3`, `0.25` or `25%` as a fraction. Anything else is left for `isMix` to refuse. */
function asFraction(text) {
  const [, whole, places, sign] = text.match(/^(?=\.?\d)(\d*)\.?(\d*)(%?)$/) ?? [];
  return whole === undefined
    ? text
    : `${whole}${places}/1${"0".repeat(places.length + 2 * sign.length)}`;
}

export function slider(name, share, moved) {
  const oninput = () => moved(input.valueAsNumber);
  const input = html("input", { type: "range", min: 0, max: 100, "aria-label": name, oninput });
  const reading = html("span.reading");
  function set(next) {
    input.value = Math.round(100 * toFloat(next));
    input.ariaValueText = percent(next);
    input.style.setProperty("--share", `${input.value}%`);
    fill(reading, percent(next));
  }
  set(share);
  return { element: html("label.slider", html("span.name", name), input, reading), input, set };
}

export function mixSliders(names, start, changed) {
  let mix = start;
  let base = null; // the mix when this slider was first moved, so that rounding does not pile up
  const error = message();

  function adopt(next) {
    mix = next;
    for (const [k, { set }] of sliders.entries()) set(mix[k]);
    fill(error);
    changed(mix);
  }

  function typed(event) {
    const shares = event.target.value
      .split(/[\s,;]+/)
      .filter(Boolean)
      .map(asFraction);
    base = null;
    if (
      shares.length === names.length &&
      isMix(shares) &&
      Math.abs(sum(shares.map(toFloat)) - 1) < 1e-12
    )
      adopt(shares);
    else if (event.type === "change" && shares.length)
      fill(error, `Type ${names.length} probabilities that sum to 1.`);
  }

  const sliders = names.map((name, moved) =>
    slider(name, mix[moved], (hundredths) => {
      if (base?.moved !== moved) base = { moved, mix };
      box.value = "";
      adopt(rebalanced(base.mix, moved, hundredths));
    }),
  );
  const placeholder = `such as ${evenMix(names.length).join(" ")}`;
  const box = textInput("", null, { placeholder, oninput: typed, onchange: typed });
  sliders[0].input.disabled = names.length === 1;
  const list = html(
    "div.sliders",
    sliders.map(({ element }) => element),
  );
  return html("div.stack", list, html("label.slider", html("span.hint", "Or type it"), box), error);
}
