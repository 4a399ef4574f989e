// One image under the chosen rows, beside its reference and its measurement.

import { byId, el } from "explorer/dom.js";
import { frameOf, imageIndex, number, shown, sources, traceOf } from "explorer/lookup.js";
import { state, watch } from "explorer/state.js";

const NOT_SAVED = "This picture was not saved, or not in a form that a browser shows.";
const NOT_HERE = "This picture is in the run's folder, which is not beside this copy of the page.";

/** Tries each source in turn. `frames` is the count of a film's frames, one below the other. */
function picture(found, figure, frames = 1) {
  const image = el("img", { alt: figure.dataset.title, style: `--frames: ${frames}` });
  const frame = figure.firstChild;
  const load = ([source, ...others]) => {
    if (!source) {
      frame.classList.remove("error");
      frame.replaceChildren(el("div", { class: "missing" }, found.length ? NOT_HERE : NOT_SAVED));
      return;
    }
    image.onerror = () => load(others);
    image.onload = () => {
      frame.style.setProperty("--shape", (image.naturalWidth * frames) / image.naturalHeight);
      figure.style.setProperty("--pixels", image.naturalWidth);
      if (source.copy) figure.querySelector(".copy").textContent = " (compressed copy)";
      sharpen();
    };
    image.src = source.url;
  };
  queueMicrotask(() => load(found));
  return image;
}

function pane(kind, title, text) {
  const caption = el(
    "figcaption",
    {},
    el("strong", {}, title),
    el("span", {}, text),
    el("span", { class: "copy" }),
  );
  const frame = el("div", { class: "frame" }, el("div", { class: "stage" }));
  return el("figure", { "data-kind": kind, "data-title": title }, frame, caption);
}

function given(kind, row, named) {
  const figure = pane(kind, kind, named ? `of ${row.label}` : "");
  figure.querySelector(".stage").append(picture(sources(row.take, kind), figure));
  return figure;
}

function result({ label, tag, take }) {
  const trace = state.step >= 0 && traceOf(take);
  const scores = state.group.scores.filter(({ name }) => take.scores[name][imageIndex()] !== null);
  const text = scores.map((s) =>
    el("span", { class: "score" }, `${s.title} ${number(take.scores[s.name][imageIndex()], s)} `),
  );
  const error = Boolean(state.error) && sources(take, "reference").length > 0;
  const title = `${error ? "error of " : ""}${label}${tag === "winner" ? " (winner)" : ""}`;
  const figure = pane("result", title, take.generated ? "generated from noise" : text);
  const stage = figure.querySelector(".stage");
  stage.append(
    picture(sources(take, trace ? "film" : "result"), figure, trace ? trace.calls.length : 1),
  );
  if (error) stage.append(picture(sources(take, "reference"), figure));
  figure.firstChild.classList.toggle("error", error);
  figure.trace = trace;
  return figure;
}

/** Rows that start from the same pictures stand together, after those pictures. */
function build() {
  const problems = [...new Set(shown().map(({ take }) => take.problem))];
  const rows = problems.flatMap((problem) =>
    shown().filter(({ take }) => take.problem === problem),
  );
  const mixed = problems.length > 1;
  const figures = rows.flatMap((row, i) => {
    const fresh = row.take.problem !== rows[i - 1]?.take.problem;
    const peers = rows.filter(({ take }) => take.problem === row.take.problem);
    const kinds = ["reference", "measurement"].filter((kind) => fresh && row.take.outside[kind]);
    const holder = (kind) => peers.find(({ take }) => sources(take, kind).length) ?? row;
    return [...kinds.map((kind) => given(kind, holder(kind), mixed)), result(row)];
  });
  const none = el("p", { class: "note" }, "Tick rows in the table above to see their pictures.");
  byId("panes").replaceChildren(...(figures.length ? figures : [none]));
  byId("panes").style.setProperty("--count", Math.max(figures.length, 1));
  byId("panes").style.setProperty("--least", figures.length > 6 ? "14rem" : "11rem");
}

/** An enlarged picture shows its pixels, and a reduced one is smoothed. */
function sharpen() {
  for (const figure of byId("panes").querySelectorAll("figure")) {
    const enlarged = figure.clientWidth * state.zoom >= figure.style.getPropertyValue("--pixels");
    figure.style.setProperty("--rendering", enlarged ? "pixelated" : "auto");
  }
}

function arrange() {
  const figures = [...byId("panes").querySelectorAll("figure")];
  byId("panes").classList.toggle("flipping", state.flip >= 0);
  figures.forEach((figure, i) => {
    figure.hidden = state.flip >= 0 && i !== Math.floor(state.flip) % figures.length;
    if (!figure.trace) return;
    const { calls } = figure.trace;
    const frame = frameOf(figure.trace);
    figure.querySelector("img")?.style.setProperty("--frame", frame);
    figure.querySelector("figcaption span").textContent =
      `estimate after call ${calls[frame]} of ${calls.at(-1)}`;
  });
  for (const name of ["zoom", "x", "y"]) byId("panes").style.setProperty(`--${name}`, state[name]);
  byId("panes").style.setProperty("--touch", state.zoom > 1 ? "none" : "auto");
  sharpen();
}

let built = [];
watch(["rows", "seed", "image", "error", "step", "flip", "zoom", "x", "y"], () => {
  const needed = [state.group, state.rows, state.seed, state.image, state.error, state.step >= 0];
  if (needed.some((value, i) => value !== built[i])) build();
  built = needed;
  arrange();
});
