// The fitted law of 3BV, as ms.predict evaluates it. NUMBERS.law holds its coefficients and limits.
// A level is {width, height, mines}. An estimate is {value, low, high}.
"use strict";

/** The fewest and the most mines for which the law holds on a level's grid. */
function minesWithinTheLaw({ width, height }) {
  return NUMBERS.law.densities.map((density) => {
    const mines = (Math.round(100 * density) * width * height) / 100;
    return mines % 1 === 0.5 ? 2 * Math.round(mines / 2) : Math.round(mines); // A tie goes to even.
  });
}

/** The mean, spread and skewness of 3BV on a level, and how far off its shares may be. */
function predict(level) {
  const law = NUMBERS.law;
  const cells = level.width * level.height;
  const density = level.mines / cells;
  const regime = regimeOf(cells, density);

  const loneHoles = (level.width - 4) * (level.height - 4) * density * (1 - density) ** 44;
  const holes = loneHoles * Math.exp(polynomial("holes", level));
  const openings = exactMean(law.euler, level) + holes;
  const std = Math.sqrt(cells * Math.exp(polynomial("bbbv.variance", level)));
  const meanMargin = polynomial(`margin.holes.${regime}`, level) * (holes + 0.1);
  return {
    mean: openings + exactMean(law.isolated, level),
    std,
    skewness: polynomial("bbbv.skewness", level) / Math.sqrt(cells),
    margin: polynomial(`margin.bbbv.share.${regime}`, level) + (law.steepest * meanMargin) / std,
    hasShares: !(density > law.crowdedDensity && openings < law.fewOpenings),
    boards: Math.round(polynomial("boards", level)),
    seed: Math.round(polynomial("seed", level)),
  };
}

function regimeOf(cells, density) {
  if (cells < NUMBERS.law.smallCells) return "small";
  return density < NUMBERS.law.sparseDensity ? "sparse" : "usual";
}

function polynomial(name, { width, height, mines }) {
  const x = Math.log(mines / (width * height) / 0.2);
  const s = 8 / width + 8 / height;
  const c = 64 / (width * height);
  let sum = 0;
  for (const [i, j, k, factor] of NUMBERS.law.polynomials[name]) {
    sum += factor * x ** i * s ** j * c ** k;
  }
  return sum;
}

/** Sum the chances that k given cells are all safe, each times its coefficient on this grid. */
function exactMean(terms, { width, height, mines }) {
  const cells = width * height;
  const moreRows = height - NUMBERS.law.shortestSide;
  const moreColumns = width - NUMBERS.law.shortestSide;
  let sum = 0;
  for (const [k, square, perRow, perColumn, perBoth] of terms) {
    let allSafe = 1;
    for (let i = 0; i < k; i++) allSafe *= (cells - mines - i) / (cells - i);
    const more = perRow * moreRows + perColumn * moreColumns + perBoth * moreRows * moreColumns;
    sum += (square + more) * allSafe;
  }
  return sum;
}

/** The share of boards with at most some 3BV, by a Pearson type III curve. */
function cumulative(prediction, bbbv) {
  // A whole number stands for all that rounds to it, and rounding adds 1/12 to the variance.
  const std = Math.sqrt(prediction.std ** 2 - 1 / 12);
  const z = (bbbv + 0.5 - prediction.mean) / std;
  const steepness = Math.abs(prediction.skewness) * (prediction.std / std) ** 3;
  const sign = prediction.skewness < 0 ? -1 : 1;
  const skewness = sign * Math.max(steepness, NUMBERS.law.leastSkewness);
  const shape = 4 / skewness ** 2;
  const share = gammaShare(shape, shape + (2 * z) / skewness);
  return sign > 0 ? share : 1 - share;
}

/** That share as an estimate. A far tail may hold anything up to where it starts. */
function shareUpTo(prediction, bbbv) {
  const far = NUMBERS.law.far;
  const value = cumulative(prediction, bbbv);
  const trusted = Math.min(Math.max(value, far), 1 - far);
  const margin = prediction.margin * Math.sqrt(4 * trusted * (1 - trusted));
  return {
    value,
    low: value < far ? 0 : Math.max(trusted - margin, 0),
    high: value > 1 - far ? 1 : Math.min(trusted + margin, 1),
  };
}

/** The share of a gamma distribution that lies below x, by its power series (DLMF 8.7.1). */
function gammaShare(shape, x) {
  if (x <= 0) return 0;
  if (x > shape + 20 * Math.sqrt(shape)) return 1; // The series would overflow.
  let sum = 0;
  for (let n = 1, term = 1; term > 1e-16 * sum; n++) {
    sum += term;
    term *= x / (shape + n);
  }
  // Its factor x^shape e^-x / shape!, by Stirling's series, in which the huge terms cancel.
  const excess = (x - shape) / shape;
  const stirling = 1 / (12 * shape) - 1 / (360 * shape ** 3) + 1 / (1260 * shape ** 5);
  const logarithm = shape * (Math.log1p(excess) - excess) - stirling;
  return Math.min((sum * Math.exp(logarithm)) / Math.sqrt(2 * Math.PI * shape), 1);
}
