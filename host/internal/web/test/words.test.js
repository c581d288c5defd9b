import assert from "node:assert/strict";
import { test } from "node:test";
import { narrate, rulesOf } from "../static/grid-words.js";
import { explainMove, explainPull, valuesAt } from "../static/watch-reasons.js";
import { percent, placesApart } from "../static/words.js";

test("numbers that differ are shown to differ, unless only by rounding", () => {
  const lists = [[0.2, 0.5], [0.021, 0.024], [0.5001, 0.5002], [0.001, 0.5], [0.1 + 0.2, 0.3]];
  assert.deepEqual(lists.map(placesApart), [2, 3, 4, 3, 2]);
  assert.deepEqual([0, 0.001, 0.999, 1].map(percent), ["0%", "<1%", ">99%", "100%"]);
});

test("a pull is explained by the numbers that the agent compared", () => {
  const reason = (series, arm) => explainPull(Object.fromEntries(Object.entries(series).map(([name, values]) => [name, { values }])), arm, 1);
  assert.equal(reason({ estimate: [0.9, 0.1], draw: [0.3, 0.4] }, 1), ": its draw, 0.4, is the highest");
  assert.equal(reason({ index: [1, 1] }, 0), ": its estimate, 1.0, ties for the highest");
  assert.equal(reason({ index: [1, 0], at_random: [0.05, 0.05] }, 1), ", picked at random to explore");
  assert.equal(reason({ cost: [2, 3] }, 0), ": its cost, 2.0, is the lowest");
  assert.equal(reason({ estimate: [1, 0], index: [2, "Infinity"] }, 1), ": too little is known of it yet, so it must be tried");
  assert.equal(reason({ probability: [0.75, 0.25] }, 1), ", drawn at random with a chance of 25%");
  assert.equal(reason({}, 0), "");
});

test("a move is explained by the values as they stood at its step", () => {
  const changes = { steps: [0, 0, 2], pairs: [0, 1, 0], values: [5, 4, 3] };
  assert.deepEqual(valuesAt(changes, 3, 1), [5, 4, NaN]);
  assert.equal(explainMove(valuesAt(changes, 2, 1), 0, ["left", "right"]), ": its value here is the highest");
  assert.equal(explainMove(valuesAt(changes, 2, 2), 0, ["left", "right"]), ", to explore: right has a higher value here");
});

test("a move on a grid is told as it happened", () => {
  const kinds = { H: "hazard", C: "hazard", G: "goal", "#": "wall" };
  const cells = [..."..H", ..."S#.", ..."C.G"].map((label, state) => ({ state, kind: kinds[label] ?? "floor", label: label === "." ? "" : label }));
  const grid = { columns: 3, cells, directions: ["up", "right", "down", "left"] };
  for (const [state, action, next, reward, end, told] of [
    [0, 1, 1, 0, "", "went right. Reward 0."],
    [0, 1, 3, 0, "", "aimed right, but slipped down. Reward 0."],
    [0, 1, 0, 0, "", "aimed right, but slipped and stayed put. Reward 0."],
    [3, 3, 3, -1, "", "aimed left, and bumped into the edge. Reward −1."],
    [3, 1, 3, -1, "END_TRUNCATED", "aimed right, and bumped into the wall. Reward −1. That was the last move allowed."],
    [3, 3, 3, -100, "", "aimed left, but slipped and fell off the cliff, back to the start. Reward −100."],
    [1, 0, 2, 0, "END_TERMINATED", "aimed up, but slipped right and fell in a hole. Reward 0."],
    [5, 2, 8, 1, "", "went down onto the G exit. Reward 1."],
    [8, 0, 8, 1, "END_TERMINATED", "took the G exit. Reward 1."],
  ]) {
    assert.equal(narrate(grid, state, { action, next, reward, end }), told);
  }
});

test("the rules of a grid say what a move and the goal pay", () => {
  const rules = (step_reward, goal_reward) => rulesOf({ cells: [{ label: "S" }, { label: "G" }], aim_chance: null, step_reward, goal_reward }, { horizon: 0 });
  assert.deepEqual(rules(-0.5, 3), ["Each move costs 0.5.", "Reaching G also pays 3.", "Moves never slip."]);
  assert.deepEqual(rules(0, 1), ["Reaching G pays 1.", "Moves never slip."]);
  assert.deepEqual(rules(0, 0), ["Moves never slip."]);
});
