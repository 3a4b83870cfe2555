// An answer in words, with no more digits than a reader can use.
"use strict";

const LARGE_NUMBERS = [[1e12, "trillion"], [1e9, "billion"], [1e6, "million"]];

function whole(number) {
  return number.toLocaleString("en-US");
}

function howToSample({ width, height, mines }) {
  return `The package can sample it: msresearch sample ${width}x${height}/${mines} -n 100000`;
}

/** The whole answer, in one sentence. */
function headlineOf({ level, name, bbbv, side, oneIn, isBound, kind }) {
  const rarity = isBound ? roundedDown(oneIn.value) : Number(oneIn.value.toPrecision(2));
  const count = large(rarity, 2).replace(/\.0$/, "");
  const often = `${isBound ? "fewer than" : "about"} one board in ${count} has`;
  const source = kind === "law" ? ", by the fitted law" : "";
  const start = `On ${name}, a 3BV of ${whole(bbbv)} is`;
  if (bbbv === 1 || bbbv === level.width * level.height - level.mines) {
    return `${start} the ${bbbv === 1 ? "lowest" : "highest"} possible: ${often} it${source}.`;
  }
  const beyond = `${whole(bbbv)} or ${side === "low" ? "less" : "more"}`;
  return `${start} ${verdictOn(rarity, side)}: ${often} ${beyond}${source}.`;
}

/** The word for a 3BV that one board in so many reaches. docs/rarity.md lists the limits. */
function verdictOn(oneIn, side) {
  if (oneIn < 4) return "typical";
  if (oneIn < 20) return `fairly ${side}`;
  if (oneIn < 200) return "rare";
  return oneIn < 1e6 ? "very rare" : "extremely rare";
}

function oneInOf({ oneIn, kind }) {
  const { value, low, high } = oneIn;
  if (high === null) return `${large(value, 2)} (${intervalOf(kind)} ${large(low, 2)} or more)`;
  const digits = high - low > value / 10 ? 2 : 3;
  return withInterval([value, low, high].map((each) => large(each, digits)), kind);
}

function percentileOf({ percentile, kind }) {
  const { value, low, high } = percentile;
  if (high < 0.1) return "below 0.1%";
  if (low > 99.9) return "above 99.9%";
  const decimals = value < 1 || value > 99 ? 2 : 1;
  return withInterval([value, low, high].map((each) => `${each.toFixed(decimals)}%`), kind);
}

/** Add an interval to a rounded number, unless the rounding hides it. */
function withInterval([value, low, high], kind) {
  return low === high ? value : `${value} (${intervalOf(kind)} ${low} to ${high})`;
}

/** The law's ranges come from its measured misses, and not from sampling. */
function intervalOf(kind) {
  return kind === "law" ? "error range" : "95% interval";
}

/** Write a number to so many digits, as 8.7, 100,000, 3.0 million or 4.2 × 10²⁰. */
function large(number, digits) {
  const rounded = Number(number.toPrecision(digits));
  if (rounded >= 1e15) return scientific(rounded, digits);
  const options = { minimumSignificantDigits: digits, maximumSignificantDigits: digits };
  for (const [size, word] of LARGE_NUMBERS) {
    if (rounded >= size) return `${(rounded / size).toLocaleString("en-US", options)} ${word}`;
  }
  return rounded.toLocaleString("en-US", options);
}

function scientific(number, digits) {
  const [front, power] = number.toExponential(digits - 1).split("e");
  const raised = [...String(Number(power))].map((each) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(each)]);
  return `${front}\u00a0×\u00a010${raised.join("")}`;
}

/** Round down to two digits, so that a bound stays true. */
function roundedDown(number) {
  const step = 10 ** (Math.floor(Math.log10(number)) - 1);
  return Math.floor(number / step) * step;
}
