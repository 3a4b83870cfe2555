// From what the reader typed to an answer, or to the reason why there is none.
"use strict";

const LABELS = { width: "width", height: "height", mines: "number of mines", bbbv: "3BV" };
const MOST_BARS = 150;
const LEAST_BAR = 1e-5; // A rarer value would be too low a bar to see.
const NEVER_SAVED = [1, 2, 4]; // Safe cells minus 3BV. Notebook 07 proves it for sides from 4.

/** Why there is no answer. `field` names the input to change, if it is one alone. */
class Refusal extends Error {
  constructor(message, field = null) {
    super(message);
    this.field = field;
  }
}

/** Answer for the texts {width, height, mines, bbbv}, or throw a Refusal. */
function answerFor(texts) {
  const [width, height, mines] = ["width", "height", "mines"].map((name) => read(texts, name));
  const level = { width, height, mines };
  checkPossible(level);
  const standard = standardLevel(level);
  const prediction = standard ? null : checkedPrediction(level);

  const bbbv = read(texts, "bbbv");
  const safe = width * height - mines;
  if (bbbv < 1 || bbbv > safe) {
    const reason = `It is at least 1, and at most the number of safe cells, which is ${whole(safe)}.`;
    throw new Refusal(`A 3BV of ${whole(bbbv)} is impossible. ${reason}`, "bbbv");
  }
  if (NEVER_SAVED.includes(safe - bbbv)) {
    const reason =
      `With no opening, each of the ${whole(safe)} safe cells takes a click. ` +
      "Openings save 3 of those clicks, or else at least 5, but never 1, 2 or 4.";
    throw new Refusal(`A 3BV of ${whole(bbbv)} is impossible. ${reason}`, "bbbv");
  }
  const found = standard ? lookedUp(standard, bbbv) : byTheLaw(prediction, bbbv);
  return { level, name: standard?.name ?? `${width}x${height}/${mines}`, bbbv, ...found };
}

function read(texts, field) {
  const text = texts[field].trim().replace(/[０-９]/g, (digit) => digit.normalize("NFKC"));
  if (text === "") throw new Refusal(`Type the ${LABELS[field]}.`, field);
  if (!/^(\d+|[1-9]\d{0,2}(,\d{3})+)$/.test(text)) {
    const shown = text.length > 40 ? `${text.slice(0, 40)}…` : text;
    throw new Refusal(`The ${LABELS[field]} must be a whole number, in digits, not “${shown}”.`, field);
  }
  const number = Number(text.replaceAll(",", ""));
  if (number > NUMBERS.mostCells) {
    throw new Refusal(`The ${LABELS[field]} can be at most ${whole(NUMBERS.mostCells)}.`, field);
  }
  return number;
}

function checkPossible(level) {
  for (const side of ["width", "height"]) {
    if (level[side] === 0) throw new Refusal(`The ${side} must be at least 1.`, side);
  }
  const cells = level.width * level.height;
  if (cells > NUMBERS.mostCells) {
    throw new Refusal(`That board is too large. The limit is ${whole(NUMBERS.mostCells)} cells.`);
  }
  if (level.mines >= cells) {
    const grid = `${level.width}x${level.height}`;
    const message = `There must be fewer mines than cells, and ${grid} has only ${whole(cells)}.`;
    throw new Refusal(message, "mines");
  }
}

/** Find a level among the standard ones. A board on its side has the same 3BV. */
function standardLevel(level) {
  const key = ({ width, height, mines }) => `${Math.min(width, height)} ${width * height} ${mines}`;
  return Object.values(NUMBERS.levels).find((each) => key(each) === key(level));
}

function lookedUp(standard, bbbv) {
  const answer = standard.answers[bbbv];
  if (answer === null) {
    const reason = `Every layout of ${standard.name} has been counted, and none has it.`;
    throw new Refusal(`A 3BV of ${bbbv} is impossible. ${reason}`, "bbbv");
  }
  const bars = standard.shares.map((share, value) => ({ first: value, last: value, share }));
  return { ...answer, bars: bars.filter((bar) => bar.share >= LEAST_BAR) };
}

function checkedPrediction(level) {
  const { width, height, mines } = level;
  const instead = howToSample(level);
  const side = NUMBERS.law.shortestSide;
  if (Math.min(width, height) < side) {
    throw new Refusal(`This page covers only boards whose sides are at least ${side}. ${instead}`);
  }
  const [fewest, most] = minesWithinTheLaw(level);
  if (mines < fewest || mines > most) {
    const range = `${whole(fewest)} to ${whole(most)} mines`;
    throw new Refusal(`On ${width}x${height}, this page covers only ${range}. ${instead}`, "mines");
  }
  const prediction = predict(level);
  if (!prediction.hasShares) {
    const reason = "Many boards this small and dense have no opening, so no smooth curve fits them.";
    throw new Refusal(`This page does not cover that level. ${reason} ${instead}`);
  }
  return prediction;
}

function byTheLaw(prediction, bbbv) {
  const atMost = shareUpTo(prediction, bbbv);
  const below = shareUpTo(prediction, bbbv - 1);
  const atLeast = { value: 1 - below.value, low: 1 - below.high, high: 1 - below.low };
  const side = atMost.value <= atLeast.value ? "low" : "high";
  const share = side === "low" ? atMost : atLeast;
  const isBound = share.value < NUMBERS.law.far;
  return {
    percentile: { value: 100 * atMost.value, low: 100 * atMost.low, high: 100 * atMost.high },
    oneIn: {
      value: 1 / (isBound ? share.high : share.value),
      low: 1 / share.high,
      high: share.low > 0 ? 1 / share.low : null,
    },
    side,
    isBound,
    kind: "law",
    basis: `${whole(prediction.boards)} boards of many levels, seed ${prediction.seed}`,
    bars: barsOfTheLaw(prediction),
  };
}

/** Cover the values between the law's far tails, with several to a bar on a large board. */
function barsOfTheLaw(prediction) {
  const reach = 5 * prediction.std;
  const step = Math.ceil((2 * reach) / MOST_BARS);
  const bars = [];
  const start = Math.max(Math.floor(prediction.mean - reach), 1);
  for (let first = start; first < prediction.mean + reach; first += step) {
    const last = first + step - 1;
    const [before, after] = [first - 1, last].map((value) => cumulative(prediction, value));
    if (after >= NUMBERS.law.far && before < 1 - NUMBERS.law.far) {
      bars.push({ first, last, share: (after - before) / step });
    }
  }
  return bars;
}
