// The choice of group, and the table of its rows.

import { byId, el, refill, sortable, table } from "explorer/dom.js";
import { difference, number } from "explorer/lookup.js";
import { data, goTo, set, state, toggleRow, watch } from "explorer/state.js";

const MOST_SETTING_COLUMNS = 2;

const plain = (title, value, kind) => ({
  title,
  kind,
  cell: (row) => el("td", { class: kind }, value(row) ?? "–"),
});

function control(title, type, allowed, onchange) {
  const input = (row) =>
    el("input", {
      type,
      name: title,
      "aria-label": `${title}: ${row.label}`,
      onchange: () => onchange(row.key),
    });
  const cell = (row) => el("td", { class: "screen" }, allowed(row) && input(row));
  return { title, fixed: true, kind: "screen", cell };
}

function labelCell(row) {
  const tag = row.tag && el("span", { class: "tag", "data-tag": row.tag }, row.tag);
  const note = row.note && el("small", { class: "wide" }, row.note);
  return el("td", { class: row.label.length > 30 && "long" }, row.label, tag, note);
}

function differenceCell(row, score) {
  const found = difference(row, score);
  if (row.key === state.baseline) return el("td", {}, el("small", {}, "baseline"));
  const cause = state.group.conflicts[score.name][`${row.key} ${state.baseline}`];
  if (cause) return el("td", {}, el("small", {}, `not comparable: ${cause} differs`));
  if (!found) return el("td", {}, "–");
  const { text, reading, images } = found;
  const shared = images === row.count ? "" : ` on ${images} shared`;
  return el("td", { "data-reading": reading }, text, el("small", {}, reading + shared));
}

const inline = ({ settings, study }) => study || settings.length <= MOST_SETTING_COLUMNS;

function settingColumns(group) {
  return inline(group) ? group.settings.map((key) => plain(key, (row) => row.settings[key])) : [];
}

/** Settings that are too many for columns are listed beneath the table. */
const differing = ({ label, differs }) => [el("dt", {}, label), el("dd", {}, differs)];

function columns(group) {
  const { rows, scores, records } = group;
  const several = rows.length > 1;
  const paired = several && scores.length > 0 && group.baselines.length > 0;
  const facts = [...new Set(rows.flatMap((row) => row.facts.map(([title]) => title)))];
  const mean = (score) => ({
    title: `${score.title} ${score.higherIsBetter ? "↑" : "↓"}`,
    kind: "number",
    cell: ({ key, marks }) =>
      el("td", { class: `number ${marks[score.name]}` }, number(records[key][score.name], score)),
  });
  const gap = (score) => ({ title: `Δ ${score.title}`, cell: (row) => differenceCell(row, score) });
  const canLead = (row) => group.baselines.includes(row.key);
  return [
    several && control("pictures", "checkbox", (row) => row.takes.length > 0, toggleRow),
    paired && control("baseline", "radio", canLead, (baseline) => set({ baseline })),
    { title: group.study ? "trial, on the searched images" : "row", cell: labelCell },
    ...(group.study ? settingColumns(group) : []),
    ...scores.map(mean),
    ...(paired ? scores.map(gap) : []),
    plain("images", (row) => row.count, "number"),
    plain("calls", (row) => records[row.key].calls, "number"),
    ...facts.map((title) => plain(title, (row) => new Map(row.facts).get(title))),
    ...(group.study ? [] : settingColumns(group)),
  ].filter(Boolean);
}

function markChosen() {
  for (const line of byId("rows").querySelectorAll("tbody tr")) {
    const key = Number(line.dataset.key);
    line.classList.toggle("current", state.group.rows.length > 1 && state.rows.includes(key));
    for (const input of line.querySelectorAll("input")) {
      input.checked = input.type === "radio" ? key === state.baseline : state.rows.includes(key);
    }
  }
}

/** Lights the line of the row that the pointer is over in a chart. */
export function point(key) {
  for (const line of byId("rows").querySelectorAll("tbody tr")) {
    line.classList.toggle("pointed", line.dataset.key === String(key));
  }
}

watch([], () => {
  const { group } = state;
  const tab = (other) =>
    el(
      "button",
      { "aria-pressed": String(other === group), onclick: () => goTo(other) },
      other.name,
    );
  refill(byId("groups"), ...data.groups.map(tab));
  byId("groups").hidden = data.groups.length < 2;
  byId("group-name").textContent = group.name;
  byId("summary").textContent =
    group.summary === byId("headline")?.textContent ? "" : group.summary;
  byId("protocol").textContent = group.protocol;
  byId("differing").hidden = inline(group);
  byId("differing").lastElementChild.replaceChildren(...group.rows.flatMap(differing));
  byId("legend").hidden = group.rows.length < 2 || !group.scores.length;
});

watch(["baseline"], () => {
  const lines = table(columns(state.group), state.group.rows, ({ key }) => ({ "data-key": key }));
  refill(
    byId("rows"),
    sortable(lines, state.rowOrder, (rowOrder) => set({ rowOrder })),
  );
});

watch(["baseline", "rows"], markChosen);
