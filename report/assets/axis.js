/** @import { Axis } from "./view.js" */

/**
 * Tells the round distance, of 1, 2 or 5 times a power of ten, that cuts a span into at most six parts.
 * @param {number} span
 */
function tickGap(span) {
  const power = 10 ** Math.floor(Math.log10(span / 6));
  return power * ([1, 2, 5].find((times) => span / (times * power) <= 6) ?? 10);
}

/**
 * Lists multiples of a gap, each written with the digits that tell it from the next.
 * @param {number} first
 * @param {number} last
 * @param {number} gap
 * @returns {Axis["ticks"]}
 */
function multiples(first, last, gap) {
  return Array.from({ length: last - first + 1 }, (_, i) => {
    const value = (first + i) * gap;
    const maximumSignificantDigits = Math.min(21, 1 + String(Math.abs(first + i)).length);
    const notation = value !== 0 && (gap < 1e-5 || Math.abs(value) >= 1e10) ? "scientific" : "standard";
    return { value, label: value.toLocaleString("en-US", { maximumSignificantDigits, notation }).replace("-", "−") };
  });
}

/**
 * Gives the ticks of the part of an axis that is in view: its own, unless too few of them are left.
 * @param {Axis} axis
 * @param {number} min
 * @param {number} max
 * @param {number} fewest
 */
export function ticksWithin(axis, min, max, fewest) {
  const own = axis.ticks.filter(({ value }) => min <= value && value <= max);
  const gap = tickGap(max - min);
  const suits = own.length >= Math.min(fewest, axis.ticks.length) && max - min < 1.5 * (axis.max - axis.min);
  return suits ? own : multiples(Math.ceil(min / gap), Math.floor(max / gap), gap);
}
