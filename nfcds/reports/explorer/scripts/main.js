// Starts the page.

import "explorer/board.js";
import "explorer/images.js";
import "explorer/panes.js";
import "explorer/controls.js";
import "explorer/charts.js";
import { byId, sortable } from "explorer/dom.js";
import { data, readUrl, state } from "explorer/state.js";

const IDLE_SECONDS = 10;

for (const table of document.querySelectorAll("table.sortable")) sortable(table);
for (const button of document.querySelectorAll("nav button")) {
  button.addEventListener("click", () => byId(button.dataset.to).scrollIntoView());
}
for (const link of document.querySelectorAll("a.evidence")) {
  link.addEventListener("click", () => byId("board").scrollIntoView());
}

addEventListener("hashchange", readUrl);
readUrl();
if (state.image !== state.group.first || state.zoom > 1) byId("viewer").scrollIntoView();

// A file cannot ask whether it has changed, so it loads itself again whenever it is left alone.
if (data.live) {
  let timer;
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => (document.hidden ? wait() : location.reload()), IDLE_SECONDS * 1000);
  };
  for (const kind of ["pointermove", "pointerdown", "keydown", "wheel"])
    addEventListener(kind, wait);
  wait();
}
