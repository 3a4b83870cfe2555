// Mark each table, block of code or formula that is wider than its box. site.css draws the signs.
"use strict";

function markIfWide(box) {
  const hidden = box.scrollWidth - box.clientWidth;
  box.classList.toggle("is-wide", hidden > 1);
  box.classList.toggle("has-more", hidden - box.scrollLeft > 1);
}

// A box gets its size as the page loads, and a new one as the window turns or folded code opens.
// The note changes that size again, so it is added in the next frame.
const sizes = new ResizeObserver((changes) => {
  requestAnimationFrame(() => changes.forEach((change) => markIfWide(change.target)));
});
for (const box of document.querySelectorAll("article :is(pre, .table-wrapper, .formula, .text_html)")) {
  sizes.observe(box);
  box.addEventListener("scroll", () => markIfWide(box));
}
