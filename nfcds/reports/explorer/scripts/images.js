// The table of images, whose order is the order in which the viewer goes through them.

import { byId, el, refill, sortable, table } from "explorer/dom.js";
import { called, number, shown, takeOf } from "explorer/lookup.js";
import { data, set, state, watch } from "explorer/state.js";

const currentScore = () => state.group.scores.find(({ name }) => name === state.score);
const lines = () => [...byId("images").querySelectorAll("tbody tr:not([hidden])")];

/** Moves along the table as it is sorted and filtered. */
export function move(by) {
  const names = lines().map((line) => line.dataset.name);
  if (names.length) set({ image: names.at((names.indexOf(state.image) + by) % names.length) });
}

/** To the best image (1) or the worst (-1), by its mean score in the rows that are shown. */
function extreme(direction) {
  const score = currentScore();
  const columns = shown().map(({ take }) => take.scores[score.name]);
  const means = state.group.images.flatMap((image, i) => {
    const values = columns.map((column) => column[i]).filter((value) => value !== null);
    return values.length ? { image, mean: values.reduce((a, b) => a + b) / values.length } : [];
  });
  const sign = score.higherIsBetter ? direction : -direction;
  if (means.length)
    set({ image: means.reduce((a, b) => (sign * (b.mean - a.mean) > 0 ? b : a)).image });
}

function columns() {
  const { group } = state;
  const rows = shown();
  const values = (title, value, score, signed) => ({
    title,
    kind: "number",
    cell: (i) => el("td", { class: "number" }, number(value(i), score, signed)),
  });
  const heldOut = new Set(group.heldOut);
  const first = [
    { title: "image", cell: (i) => el("td", {}, el("button", {}, called(group.images[i]))) },
  ];
  if (heldOut.size) {
    first.push({
      title: "part",
      cell: (i) => el("td", {}, heldOut.has(group.images[i]) ? "held out" : "searched"),
    });
  }
  if (rows.length === 1) {
    return [
      ...first,
      ...group.scores.map((s) => values(s.title, (i) => rows[0].take.scores[s.name][i], s)),
    ];
  }
  const score = currentScore();
  if (!score) return first;
  const own = (row) => takeOf(row).scores[score.name];
  const baseline = group.rows[state.baseline];
  const gap = (row) => (i) =>
    own(row)[i] === null || own(baseline)[i] === null ? null : own(row)[i] - own(baseline)[i];
  const paired = rows.filter(
    (row) => takeOf(baseline) && group.pairs[score.name][`${row.key} ${baseline.key}`],
  );
  return [
    ...first,
    ...rows.map((row) => values(`${score.title}: ${row.label}`, (i) => own(row)[i], score)),
    ...paired.map((row) => values(`Δ ${row.label}`, gap(row), score, true)),
  ];
}

function filter() {
  const wanted = byId("find").value.toLowerCase();
  for (const line of byId("images").querySelectorAll("tbody tr")) {
    line.hidden = !line.dataset.name.toLowerCase().includes(wanted);
  }
}

watch(["rows", "seed", "score", "baseline"], () => {
  const { images } = state.group;
  const list = table(columns(), [...images.keys()], (i) => ({ "data-name": images[i] }));
  refill(
    byId("images"),
    sortable(list, state.imageOrder, (imageOrder) => set({ imageOrder })),
  );
  filter();
});

watch(["rows", "seed", "score", "baseline", "image"], () => {
  byId("images").querySelector(".current")?.classList.remove("current");
  lines()
    .find((line) => line.dataset.name === state.image)
    ?.classList.add("current");
});

watch([], () => {
  const { scores, images, selected, rows } = state.group;
  byId("score").replaceChildren(
    ...scores.map(({ name, title }) => el("option", { value: name }, title)),
  );
  for (const part of [byId("score").parentElement, byId("best"), byId("worst")])
    part.hidden = !scores.length;
  const which = scores.length ? `the best and the worst by mean ${scores[0].title}` : "the first";
  const count = selected.length === images.length ? "all" : `${selected.length}, ${which}, of the`;
  const seeds = rows.some((row) => row.takes.length > 1) ? ", with the first seed" : "";
  const reduced = data.blobs.some(([, exact]) => !exact) ? ", as compressed copies" : "";
  const names =
    selected.length < Math.min(images.length, 9) ? `: ${selected.map(called).join(", ")}` : "";
  byId("selection").textContent =
    `This page itself holds ${count} ${images.length} images${seeds}${reduced}${names}. ` +
    "Any other picture loads from the run's folder.";
});

watch(["score"], () => {
  byId("score").value = state.score;
});

byId("images").addEventListener("click", ({ target }) => {
  const line = target.closest("tbody tr");
  if (!line) return;
  set({ image: line.dataset.name });
  byId("panes").scrollIntoView({ block: "nearest" });
});
byId("find").addEventListener("input", filter);
byId("score").addEventListener("change", ({ target }) => set({ score: target.value }));
byId("previous").addEventListener("click", () => move(-1));
byId("next").addEventListener("click", () => move(1));
byId("best").addEventListener("click", () => extreme(1));
byId("worst").addEventListener("click", () => extreme(-1));
