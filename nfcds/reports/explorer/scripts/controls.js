// The viewer's buttons, keys and pointer.

import { byId, el } from "explorer/dom.js";
import { move } from "explorer/images.js";
import { called, shown, traceOf } from "explorer/lookup.js";
import { set, state, watch } from "explorer/state.js";

const panes = byId("panes");
const slider = byId("step");

/** Keeps the point at (`u`, `v`) of a frame, each from -0.5 to 0.5, where it is. */
function zoom(factor, u = 0, v = 0) {
  const next = Number(Math.min(Math.max(state.zoom * factor, 1), 256).toFixed(3));
  const shift = 1 / state.zoom - 1 / next;
  set({ zoom: next, x: state.x + u * shift, y: state.y + v * shift });
}

function zoomAt({ target, clientX, clientY }, factor) {
  const box = target.closest(".frame")?.getBoundingClientRect();
  if (box)
    zoom(factor, (clientX - box.left) / box.width - 0.5, (clientY - box.top) / box.height - 0.5);
}

const pan = (u, v) => set({ x: state.x + u / state.zoom, y: state.y + v / state.zoom });

/** The slider's last place is the finished picture, and those before it are the frames. */
function stepTo(place) {
  const frames = Number(slider.max);
  set({
    step: place >= frames ? -1 : Number((Math.max(place, 0) / Math.max(1, frames - 1)).toFixed(4)),
  });
}

const flip = (by) => {
  const count = Math.max(1, panes.querySelectorAll("figure").length);
  set({ flip: (Math.max(state.flip, -1) + by + count) % count });
};
const toggleError = () => set({ error: state.error ? 0 : 1 });
const firstTraced = () => shown().find(({ take }) => take.traces.length)?.take.traces[0][0];

const KEYS = {
  ArrowLeft: () => move(-1),
  ArrowRight: () => move(1),
  ShiftArrowLeft: () => pan(-0.2, 0),
  ShiftArrowRight: () => pan(0.2, 0),
  ShiftArrowUp: () => pan(0, -0.2),
  ShiftArrowDown: () => pan(0, 0.2),
  "+": () => zoom(2),
  "=": () => zoom(2),
  "-": () => zoom(0.5),
  0: () => set({ zoom: 1 }),
  e: toggleError,
  E: toggleError,
  f: () => flip(1),
  F: () => flip(-1),
  Escape: () => set({ flip: -1 }),
  ",": () => stepTo(slider.valueAsNumber - 1),
  ".": () => stepTo(slider.valueAsNumber + 1),
};

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("select, input:not([type=checkbox])");
  const action = (event.shiftKey && KEYS[`Shift${event.key}`]) || KEYS[event.key];
  if (!action || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

panes.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomAt(event, 2 ** (-Math.max(-50, Math.min(event.deltaY, 50)) / 100));
});
panes.addEventListener("dblclick", (event) => zoomAt(event, 2));
panes.addEventListener("pointerdown", ({ target, pointerId }) =>
  target.closest(".frame")?.setPointerCapture(pointerId),
);
panes.addEventListener("pointermove", ({ target, pointerId, movementX, movementY }) => {
  if (target.hasPointerCapture(pointerId))
    pan(-movementX / target.clientWidth, -movementY / target.clientHeight);
});

const CLICKS = {
  error: toggleError,
  flip: () => set({ flip: state.flip < 0 ? 0 : -1 }),
  "zoom-in": () => zoom(2),
  "zoom-out": () => zoom(0.5),
  "zoom-reset": () => set({ zoom: 1 }),
  "flip-next": () => flip(1),
  traced: () => set({ image: firstTraced(), step: 0 }),
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
slider.addEventListener("input", () => stepTo(slider.valueAsNumber));
byId("seed").addEventListener("change", ({ target }) => set({ seed: target.selectedIndex }));

watch([], () => {
  const takes = state.group.rows
    .map((row) => row.takes)
    .reduce((a, b) => (b.length > a.length ? b : a), []);
  byId("seed").replaceChildren(...takes.map(({ seed }) => el("option", {}, seed)));
  byId("seed").parentElement.hidden = takes.length < 2;
  byId("viewer").hidden = !takes.length;
});

watch(["rows", "seed", "image", "error", "step", "flip", "zoom"], () => {
  const { group, image, step } = state;
  const frames = Math.max(0, ...shown().map(({ take }) => traceOf(take)?.calls.length ?? 0));
  slider.max = frames;
  slider.value = step < 0 ? frames : Math.round(step * (frames - 1));
  slider.parentElement.hidden = !frames;
  byId("traced").hidden = frames > 0 || firstTraced() === undefined;
  const part = group.heldOut.length
    ? group.heldOut.includes(image)
      ? ", held out"
      : ", searched"
    : "";
  byId("image-name").textContent =
    `${called(image)} (${group.images.indexOf(image) + 1} of ${group.images.length}${part})`;
  byId("seed").selectedIndex = state.seed;
  byId("error").hidden = !shown().some(({ take }) => take.outside.reference);
  byId("error").setAttribute("aria-pressed", Boolean(state.error));
  byId("error-scale").hidden = !state.error;
  byId("flip").setAttribute("aria-pressed", state.flip >= 0);
  byId("flip-next").hidden = state.flip < 0;
  byId("zoom-reset").textContent = `${Number(state.zoom.toFixed(1))}×`;
});
