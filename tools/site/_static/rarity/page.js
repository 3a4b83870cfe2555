// The form, the address and the answer, kept in step. What is typed enters the page only as text.
"use strict";

const SIZES = ["width", "height", "mines"];
const FIELDS = [...SIZES, "bbbv"];
const BASES = {
  exact: ["Exact counts", "exact-and-tails.html"],
  sample: ["Random boards", "notebooks/02_distributions.html"],
  tails: ["The far tails", "notebooks/07_rare_boards.html"],
  law: ["The fitted law", "notebooks/06_law_of_3bv.html"],
};

const form = document.getElementById("rarity-form");
const part = (name) => document.getElementById(`rarity-${name}`);
const input = (name) => form.elements[name];
let answer = null;

function start() {
  for (const [key, level] of Object.entries(NUMBERS.levels)) {
    input("level").add(new Option(level.name, key), input("level").length - 1);
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", (event) => {
    if (event.target === input("level")) fillSizes(input("level").value);
    else if (SIZES.includes(event.target.name)) chooseLevel();
    update();
    writeAddress();
  });
  addEventListener("resize", () => answer && drawChart(part("chart"), answer));
  readAddress();
}

function readAddress() {
  const query = new URLSearchParams(location.search);
  const hasSizes = SIZES.some((name) => query.has(name));
  const level = query.get("level")?.trim().toLowerCase() ?? (hasSizes ? "custom" : "expert");
  fillSizes(level);
  for (const name of FIELDS) input(name).value = query.get(name) ?? input(name).value;
  chooseLevel();
  if (hasSizes || level === "custom" || Object.hasOwn(NUMBERS.levels, level)) update();
  else refuse(new Refusal(`There is no level “${level.slice(0, 40)}”. Choose one, or type its size.`, "level"));
}

function writeAddress() {
  const names = input("level").value === "custom" ? FIELDS : ["level", "bbbv"];
  const query = new URLSearchParams(names.map((name) => [name, input(name).value]));
  history.replaceState(null, "", `?${query}`);
}

function fillSizes(key) {
  if (!Object.hasOwn(NUMBERS.levels, key)) return;
  for (const name of SIZES) input(name).value = NUMBERS.levels[key][name];
}

/** Show the standard level that has the typed sizes, or else "custom". */
function chooseLevel() {
  const fits = (level) => SIZES.every((name) => input(name).value.trim() === String(level[name]));
  const key = Object.keys(NUMBERS.levels).find((each) => fits(NUMBERS.levels[each]));
  input("level").value = key ?? "custom";
}

function update() {
  try {
    answer = answerFor(Object.fromEntries(FIELDS.map((name) => [name, input(name).value])));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refuse(error);
    return;
  }
  markInvalid(null);
  part("headline").textContent = headlineOf(answer);
  part("estimates").hidden = answer.isBound; // The headline gives the bound, and there is no more.
  part("percentile").textContent = answer.isBound ? "" : percentileOf(answer);
  part("one-in").textContent = answer.isBound ? "" : oneInOf(answer);
  [part("method").textContent, part("method").href] = BASES[answer.kind];
  part("basis").textContent = basisOf(answer);
  part("details").hidden = false;
  const label = `The distribution of 3BV on ${answer.name}, with ${answer.bbbv} marked`;
  part("chart").setAttribute("aria-label", label);
  drawChart(part("chart"), answer);
}

function basisOf({ level, basis, kind, isBound }) {
  const source = `${kind === "law" ? "fitted to " : ""}${basis}.`;
  if (!isBound) return source;
  const limit = "This far out, the law gives only a bound, and your board may be much rarer.";
  return `${source} ${limit} ${howToSample(level)}`;
}

function refuse({ message, field }) {
  answer = null;
  markInvalid(field && input(field).value.trim() ? field : null);
  part("headline").textContent = message;
  part("details").hidden = true;
}

function markInvalid(field) {
  for (const name of ["level", ...FIELDS]) input(name).setAttribute("aria-invalid", name === field);
}

start();
