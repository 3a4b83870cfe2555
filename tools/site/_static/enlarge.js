// Give each picture a button that shows it across the whole window. A click on the picture does too.
"use strict";

function enlarge(picture) {
  document.body.insertAdjacentHTML(
    "beforeend",
    `<dialog id="enlarged" aria-label="The figure, enlarged">
      <form method="dialog"><span>If the figure does not fit, scroll it.</span><button>Close</button></form>
      <div tabindex="0"><img></div>
    </dialog>`,
  );
  const dialog = document.body.lastElementChild;
  Object.assign(dialog.querySelector("img"), { src: picture.src, alt: picture.alt });
  dialog.addEventListener("close", () => dialog.remove());
  dialog.showModal();
}

for (const picture of document.querySelectorAll("article img")) {
  const button = document.createElement("button");
  button.className = "enlarge";
  button.textContent = "Enlarge the figure";
  picture.after(button);
  for (const each of [picture, button]) each.addEventListener("click", () => enlarge(picture));
}
