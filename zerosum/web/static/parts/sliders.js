// Sliders for probabilities: moving one rescales the others, so that they always sum to 1.

import { fill, html } from "./dom.js";
import { percent, toFloat } from "./numbers.js";

export const evenMix = (count) => Array(count).fill(`1/${count}`);
export const isMix = (mix) => mix.every((share) => /^\d+(\/[1-9]\d*)?$/.test(share));

function rebalanced(mix, moved, hundredths) {
  let weights = mix.map((share, k) => (k === moved ? 0 : toFloat(share)));
  if (!weights.some(Boolean)) weights = mix.map((_, k) => Number(k !== moved));
  const total = weights.reduce((sum, weight) => sum + weight);
  let [before, given] = [0, 0];
  return weights.map((weight, k) => {
    before += weight; // rounding the running total keeps the sum exact
    const share = Math.round(((100 - hundredths) * before) / total) - given;
    given += share;
    return `${k === moved ? hundredths : share}/100`;
  });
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
  const sliders = names.map((name, moved) =>
    slider(name, mix[moved], (hundredths) => {
      if (base?.moved !== moved) base = { moved, mix };
      mix = rebalanced(base.mix, moved, hundredths);
      for (const [k, { set }] of sliders.entries()) set(mix[k]);
      changed(mix);
    }),
  );
  sliders[0].input.disabled = names.length === 1;
  return html(
    "div.sliders",
    sliders.map(({ element }) => element),
  );
}
