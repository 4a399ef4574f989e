// Draws the charts that Python defined, and links them to the tables and the pictures.

import { point } from "explorer/board.js";
import { byId, el } from "explorer/dom.js";
import { called, DATASETS } from "explorer/lookup.js";
import { data, goTo, set, state, toggleRow, watch } from "explorer/state.js";

const PANEL = 330;
const ERRORS_ONLY = 1; // Vega warns of every panel that has no data
const REST = 50; // milliseconds
const MOST_SHAPES = 3000; // more are drawn on a canvas
const stale = new Set();
let charts = [];
let busy = false;
let resting = null;

const signals = () => ({ chosen: state.rows, image: state.image, step: state.step });

function follow(datum) {
  if (datum.group !== undefined) {
    const group = data.groups.find(({ name }) => name === datum.group);
    const rows = [...new Set([...group.chosen, datum.key])].sort((a, b) => a - b);
    goTo(group, { rows, image: datum.name });
    byId("viewer").scrollIntoView();
  } else if (datum.name !== undefined) set({ image: datum.name });
  else if (datum.frame !== undefined) set({ step: datum.frame / Math.max(1, datum.frames - 1) });
  else if (datum.frequency === undefined && state.group.rows[datum.key]?.takes.length)
    toggleRow(datum.key);
}

async function download({ view, name }) {
  const href = URL.createObjectURL(new Blob([await view.toSVG()], { type: "image/svg+xml" }));
  el("a", { href, download: `${name}.svg` }).click();
}

async function draw(chart) {
  const datasets =
    chart.datasets ?? Object.fromEntries(chart.uses.map((name) => [name, DATASETS[name].make()]));
  const sizes = Object.values(datasets).map((records) => records.length);
  chart.figure.hidden = sizes.length > 0 && !sizes.some(Boolean);
  if (chart.figure.hidden) return;
  const params = Object.entries(signals()).map(([name, value]) => ({ name, value }));
  const room = Math.max(1, Math.floor(byId("board").clientWidth / PANEL));
  params.push({ name: "narrow", value: room < 3 });
  const legend = { ...data.chartConfig.legend, ...(room < 2 && { orient: "bottom", columns: 2 }) };
  const spec = { ...chart.spec, config: { ...data.chartConfig, legend }, datasets, params };
  if (spec.columns) spec.columns = Math.min(spec.columns, room);
  const renderer = Math.max(...sizes) > MOST_SHAPES ? "canvas" : "svg";
  const plot = el("div");
  const { view } = await window.vegaEmbed(plot, spec, {
    mode: "vega-lite",
    actions: false,
    renderer,
    logLevel: ERRORS_ONLY,
  });
  view.addEventListener("click", (_, item) => item?.datum && follow(item.datum));
  view.addEventListener("pointermove", (_, item) => point(item?.datum?.key));
  chart.view?.finalize();
  chart.view = view;
  chart.figure.firstChild.replaceChildren(plot);
  chart.figure.querySelector(".subject").textContent = subject(chart);
}

function subject({ uses }) {
  const needs = uses.flatMap((name) => DATASETS[name]?.needs ?? []);
  if (needs.includes("image")) return ` For ${called(state.image)}.`;
  const named = needs.includes("baseline");
  return named ? ` The baseline is ${state.group.rows[state.baseline].label}.` : "";
}

/** Once the view has come to rest, and one at a time, so that the page answers in between. */
function redraw(more = []) {
  for (const chart of more) stale.add(chart);
  document.body.setAttribute("aria-busy", "true");
  clearTimeout(resting);
  resting = setTimeout(drawStale, REST);
}

async function drawStale() {
  resting = null;
  if (busy) return;
  busy = true;
  for (const chart of stale) {
    stale.delete(chart);
    if (chart.figure.isConnected) await draw(chart).catch(reportError);
    await new Promise((resolve) => setTimeout(resolve));
  }
  busy = false;
  signal();
  document.body.setAttribute("aria-busy", resting !== null);
}

function signal() {
  for (const { view } of charts.filter((chart) => chart.view)) {
    for (const [name, value] of Object.entries(signals())) view.signal(name, value);
    view.runAsync();
  }
}

function mount(parent, definitions) {
  const mounted = definitions.map((definition) => {
    const chart = { ...definition };
    const save = el("button", { class: "screen", onclick: () => download(chart) }, "SVG");
    const file = chart.file && el("a", { class: "screen", href: `./${chart.file}` }, "PDF");
    const caption = el(
      "figcaption",
      {},
      chart.caption,
      el("span", { class: "subject" }),
      save,
      file,
    );
    chart.figure = el(
      "figure",
      { class: "chart", "data-name": chart.name },
      el("div", { class: "plot" }),
      caption,
    );
    return chart;
  });
  byId(parent).replaceChildren(...mounted.map(({ figure }) => figure));
  return mounted;
}

const lead = mount("lead", data.lead ? [data.lead] : []);

watch([], () => {
  for (const { view } of charts) view?.finalize();
  charts = [
    ...mount("charts", state.group.charts),
    ...mount("viewer-charts", state.group.viewerCharts),
  ];
  redraw([...lead.filter(({ view }) => !view), ...charts]);
});

for (const [name, { needs }] of Object.entries(DATASETS)) {
  watch(needs, () => redraw(charts.filter(({ uses }) => uses.includes(name))));
}

watch(["rows", "image", "step"], redraw);
