// List the numbers of the register that match a search, above the pages that Sphinx finds.
// This follows msresearch/study/citing/_search.py, which also supplies RULES and ENTRIES.
"use strict";

const SHOWN_AT_FIRST = 5;

/** The entries that match a text, with the best match first. */
function findNumbers(typed) {
  const text = typed.trim().toLowerCase();
  const exact = ENTRIES.filter((entry) => entry.id.toLowerCase() === text);
  if (exact.length) return exact;
  const found = text.match(RULES.id) ? [] : withMostWords(stemsOf(text));
  if (found.length || text.length < RULES.shortest_part) return found;
  return ENTRIES.filter((entry) => entry.id.toLowerCase().includes(text));
}

function withMostWords(wanted) {
  const among = (words) => wanted.filter((word) => words.includes(word));
  const numbers = wanted.filter((word) => word.match(RULES.number));
  const required = [...numbers, ...among(RULES.levels), ...among(numbers.length ? RULES.sides : [])];
  const entries = ENTRIES.filter((entry) => required.every((word) => entry.words.includes(word)));
  const hits = entries.map((entry) => among(entry.words).length);
  const needed = Math.max(...hits, Math.floor(wanted.length / 2) + 1);
  const best = entries.filter((_, at) => hits[at] === needed);
  return best.sort((a, b) => among(b.id_words).length - among(a.id_words).length);
}

function stemsOf(typed) {
  let text = typed.normalize("NFKC").toLowerCase();
  for (const [pattern, replacement] of RULES.spellings) {
    text = text.replace(new RegExp(pattern, "g"), replacement);
  }
  const stems = (text.match(new RegExp(RULES.word, "g")) ?? [])
    .filter((word) => !RULES.small_words.includes(word))
    .map((word) => (Object.hasOwn(RULES.stems, word) ? RULES.stems[word] : word).replace(/s$/, ""));
  return [...new Set(stems)];
}

function showNumbers(found) {
  const [section, items] = [document.getElementById("numbers"), found.map(itemFor)];
  const rest = items.splice(SHOWN_AT_FIRST);
  section.querySelector("#numbers-none").hidden = found.length > 0;
  section.querySelector("#numbers-first").append(...items);
  section.querySelector("#numbers-rest").append(...rest);
  section.querySelector("summary").textContent = `Show ${rest.length} more`;
  section.querySelector("details").hidden = rest.length === 0;
  section.hidden = false;
}

function itemFor({ id, description, value, notes }) {
  const make = (tag, ...children) => {
    const element = document.createElement(tag);
    element.append(...children);
    return element;
  };
  const link = make("a", description);
  link.href = `register.html#${id}`;
  const number = make("p", make("strong", value), ` (${notes})`);
  return make("li", make("p", link), number, make("small", id));
}

// Sphinx's own words would say that a search found nothing, below the numbers that it found.
Object.assign(Documentation.TRANSLATIONS, {
  "Search Results": "Pages",
  "Your search did not match any documents. Please make sure that all words are spelled correctly and that you've selected enough categories.":
    "No page matches.",
});

const typed = new URLSearchParams(location.search).get("q");
if (typed?.trim()) showNumbers(findNumbers(typed));
