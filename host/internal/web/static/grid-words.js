// A grid's rules, and what happened on it, in words.
/** @import { Direction, Grid, Info, Move } from "./messages.js" */
import { counted, fixed, percent, placesFor } from "./words.js";

/** @type {Record<Direction, {arrow: string, rows: number, columns: number}>} */
export const compass = {
  up: { arrow: "↑", rows: -1, columns: 0 },
  left: { arrow: "←", rows: 0, columns: -1 },
  down: { arrow: "↓", rows: 1, columns: 0 },
  right: { arrow: "→", rows: 0, columns: 1 },
};

const directions = /** @type {Direction[]} */ (Object.keys(compass));

/** @type {(grid: Grid, state: number) => number} */
export const cellOf = ({ cells }, state) => cells.findIndex((cell) => cell.state === state);

/**
 * Gives -1 beyond the edge.
 * @type {(grid: Grid, cell: number, direction: Direction) => number}
 */
function neighbour({ cells, columns }, cell, direction) {
  const [row, column] = [Math.floor(cell / columns) + compass[direction].rows, (cell % columns) + compass[direction].columns];
  return row < 0 || column < 0 || column >= columns || row * columns >= cells.length ? -1 : row * columns + column;
}

/**
 * Lists what the grid's own description leaves unsaid.
 * @param {Grid} grid
 * @param {Pick<Info, "horizon">} info
 */
export function rulesOf({ cells, aim_chance: chance, step_reward: step, goal_reward: goal }, { horizon }) {
  const has = (/** @type {string} */ label) => cells.some((cell) => cell.label === label);
  const range = chance && [...new Set([chance.low, chance.high].map(percent))].join(" to ");
  const pays = (/** @type {number} */ reward) => `${reward < 0 ? "costs" : "pays"} ${Math.abs(reward)}`;
  return [
    step !== 0 && `Each move ${pays(step)}.`,
    goal !== 0 && has("G") && `Reaching G ${step ? "also " : ""}${pays(goal)}.`,
    has("H") && "H is a hole. Falling in ends the episode.",
    has("C") && "C is the cliff. Falling off leads back to S.",
    cells.some(({ label }) => label.startsWith("(")) && "A number in brackets is paid on entering its square.",
    cells.some(({ label }) => /^[+-]/.test(label)) && "On an exit, any move takes it and ends the episode.",
    has("A'") && "Any move from A jumps to A', and any from B to B'.",
    range ? `A move over slippery ground goes where it is aimed only ${range} of the time.` : "Moves never slip.",
    horizon > 0 && `An episode lasts at most ${counted(horizon, "move")}.`,
  ].flatMap((rule) => rule || []);
}

/**
 * Tells what came of a move, in a sentence that lacks its subject.
 * @param {Grid} grid
 * @param {number} state The one that it was made in.
 * @param {Move} move
 */
export function narrate(grid, state, move) {
  const paid = `Reward ${fixed(move.reward, placesFor([move.reward]))}.`;
  return `${outcomeOf(grid, state, move)}. ${paid}${move.end === "END_TRUNCATED" ? " That was the last move allowed." : ""}`;
}

/** @type {(grid: Grid, state: number, move: Move) => string} */
function outcomeOf(grid, state, { action, next, reward, end }) {
  const [from, to, aim] = [cellOf(grid, state), cellOf(grid, next), grid.directions[action]];
  const [left, reached, ahead] = [from, to, neighbour(grid, from, aim)].map((cell) => grid.cells[cell]);
  if (left.kind !== "floor") return `took the ${left.label} exit`;
  if (reached.label === `${left.label}'`) return `jumped from ${left.label} to ${reached.label}`;

  // A fall looks like any other way to the start, but costs more than a step.
  const byTheCliff = directions.some((direction) => grid.cells[neighbour(grid, from, direction)]?.label === "C");
  if (byTheCliff && reached.label === "S" && reward < -1) return `${ahead?.label === "C" ? `went ${aim} and` : `aimed ${aim}, but slipped and`} fell off the cliff, back to the start`;

  const went = directions.find((direction) => neighbour(grid, from, direction) === to);
  const blocked = !ahead || ahead.kind === "wall";
  if (from === to) return blocked ? `aimed ${aim}, and bumped into the ${ahead ? "wall" : "edge"}` : `aimed ${aim}, but slipped and stayed put`;
  const way = went === aim ? `went ${aim}` : went ? `aimed ${aim}, but slipped ${went}` : `aimed ${aim}, and landed elsewhere`;
  if (reached.kind === "floor") return way;
  if (end !== "END_TERMINATED") return `${way} onto the ${reached.label} exit`;
  return `${way} and ${reached.kind === "goal" ? "reached the goal" : reached.label === "H" ? "fell in a hole" : "ended the episode"}`;
}

/** @param {Grid} grid */
export function explainValues({ discount, horizon, average, start_value }) {
  const worth = fixed(start_value, placesFor([start_value]));
  if (average) return `Each arrow is a best move. In the long run, best play earns ${worth} a move, wherever it starts.`;
  const limit = horizon ? `in ${counted(horizon, "move")}` : "with no limit on moves";
  const counting = discount < 1 ? `with each later reward discounted by ${discount}` : limit;
  return `Each arrow is a best move. Each number is the total that best play can expect from that square, ${counting}. From the start it is ${worth}.`;
}
