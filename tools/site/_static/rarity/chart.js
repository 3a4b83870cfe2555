// The distribution as bars in an SVG, with the reader's 3BV marked.
"use strict";

const HEIGHT = 280;
const MARGIN = { top: 28, right: 18, bottom: 44, left: 66 };

/** Draw an answer at the width that the SVG has now, so that its text keeps one size. */
function drawChart(svg, { bars, bbbv, side }) {
  const width = svg.getBoundingClientRect().width;
  const [left, right] = [MARGIN.left, width - MARGIN.right];
  const [top, bottom] = [MARGIN.top, HEIGHT - MARGIN.bottom];
  const span = bars.at(-1).last - bars[0].first; // A 3BV further off than this goes at the edge.
  const marked = Math.min(Math.max(bbbv, bars[0].first - span), bars.at(-1).last + span);
  const first = Math.min(bars[0].first, marked) - 1 - span / 20;
  const last = Math.max(bars.at(-1).last, marked) + 1 + span / 20;
  const tallest = Math.max(...bars.map((bar) => bar.share));
  const x = (value) => left + ((right - left) * (value - first)) / (last - first);
  const y = (share) => bottom - ((bottom - top) * share) / tallest;

  svg.replaceChildren();
  svg.setAttribute("height", HEIGHT);
  const add = (tag, attributes, text = "") => {
    const element = document.createElementNS(svg.namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.textContent = text;
    svg.append(element);
  };

  const [from, to] = side === "low" ? [left, x(marked)] : [x(marked), right];
  add("rect", { class: "beyond", x: from, y: top, width: to - from, height: bottom - top });
  for (const share of ticks(0, tallest, 4)) {
    const label = `${Number((100 * share).toPrecision(3))}%`;
    add("line", { class: "grid", x1: left, x2: right, y1: y(share), y2: y(share) });
    add("text", { x: left - 6, y: y(share) + 4, "text-anchor": "end" }, label);
  }
  const room = 30 + 8 * whole(last).length; // For one label.
  for (const value of ticks(Math.max(first, 0), last, (right - left) / room).filter(Number.isInteger)) {
    add("line", { class: "grid", x1: x(value), x2: x(value), y1: bottom, y2: bottom + 5 });
    add("text", { x: x(value), y: bottom + 19, "text-anchor": "middle" }, whole(value));
  }
  add("text", { x: (left + right) / 2, y: HEIGHT - 4, "text-anchor": "middle" }, "3BV");
  const upright = `translate(11 ${(top + bottom) / 2}) rotate(-90)`;
  add("text", { transform: upright, "text-anchor": "middle" }, "share of boards");

  for (const bar of bars) {
    const middle = (bar.first + bar.last) / 2;
    const isAsFarOut = side === "low" ? middle <= bbbv : middle >= bbbv;
    add("rect", {
      class: isAsFarOut ? "bar as-far-out" : "bar",
      x: x(bar.first - 0.5),
      y: y(bar.share),
      width: x(bar.last + 0.5) - x(bar.first - 0.5),
      height: bottom - y(bar.share),
    });
  }
  const anchor = x(marked) < (left + right) / 2 ? "start" : "end";
  let label = `yours: ${whole(bbbv)}`;
  if (marked !== bbbv) label = side === "low" ? `← ${label}` : `${label} →`;
  add("line", { class: "mark", x1: x(marked), x2: x(marked), y1: top - 6, y2: bottom });
  add("text", { class: "mark", x: x(marked), y: top - 12, "text-anchor": anchor }, label);
}

/** List the multiples of a round step that lie in a range: about so many, or fewer. */
function ticks(from, to, count) {
  const least = (to - from) / count;
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= least);
  const values = [];
  for (let k = Math.ceil(from / step); k * step <= to; k++) values.push(k * step);
  return values;
}
