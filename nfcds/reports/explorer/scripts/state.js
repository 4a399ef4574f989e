// What is being looked at. All of it is kept in the URL, so that a view can be shared.

export const data = JSON.parse(document.getElementById("data").textContent);

const NUMBERS = { seed: 0, zoom: 1, x: 0.5, y: 0.5, flip: -1, step: -1, error: 0 };
const TEXTS = ["image", "score", "rowOrder", "imageOrder"];
const watchers = [];
let saving;

/** `group` is the group itself; `baseline` and `rows` are keys of its rows. */
export const state = {};

function defaults(group) {
  return {
    ...NUMBERS,
    group,
    baseline: group.baseline,
    rows: group.chosen,
    image: group.first,
    score: group.scores[0]?.name ?? "",
    rowOrder: "",
    imageOrder: "",
  };
}

/** Whatever the URL gets wrong or leaves out takes its default. */
export function readUrl() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const group = data.groups.find(({ name }) => name === asked.get("group")) ?? data.groups[0];
  const key = (label) => group.rows.findIndex((row) => row.label === label);
  const next = defaults(group);
  for (const name of TEXTS) next[name] = asked.get(name) ?? next[name];
  for (const name of Object.keys(NUMBERS)) {
    const value = Number.parseFloat(asked.get(name));
    if (Number.isFinite(value)) next[name] = value;
  }
  if (asked.has("row"))
    next.rows = [...new Set(asked.getAll("row").map(key))].filter((k) => k >= 0);
  if (group.baselines.includes(key(asked.get("baseline"))))
    next.baseline = key(asked.get("baseline"));
  if (!group.images.includes(next.image)) next.image = group.first;
  if (!group.scores.some(({ name }) => name === next.score)) next.score = defaults(group).score;
  set(next);
}

function writeUrl() {
  const { group, rows, baseline } = state;
  const usual = defaults(group);
  const asked = new URLSearchParams({ group: group.name });
  if (baseline !== usual.baseline) asked.set("baseline", group.rows[baseline].label);
  if (String(rows) !== String(usual.rows)) {
    for (const key of rows.length ? rows : [-1]) asked.append("row", group.rows[key]?.label ?? "");
  }
  for (const name of [...TEXTS, ...Object.keys(NUMBERS)]) {
    if (state[name] !== usual[name]) asked.set(name, state[name]);
  }
  history.replaceState(null, "", `#${asked}`);
}

export function set(changes) {
  const changed = Object.keys(changes).filter((name) => state[name] !== changes[name]);
  Object.assign(state, changes);
  state.zoom = Math.min(Math.max(state.zoom, 1), 256);
  const edge = 0.5 / state.zoom;
  for (const axis of ["x", "y"]) {
    state[axis] = Number(Math.min(Math.max(state[axis], edge), 1 - edge).toFixed(5));
  }
  for (const { names, react } of watchers) {
    if (changed.some((name) => name === "group" || names.includes(name))) react();
  }
  // Browsers limit how often the URL may change, and a drag would pass that limit.
  clearTimeout(saving);
  if (changed.every((name) => ["zoom", "x", "y", "step"].includes(name)))
    saving = setTimeout(writeUrl, 100);
  else writeUrl();
}

/** Calls `react` when the group, or any of these parts of the state, changes. */
export function watch(names, react) {
  watchers.push({ names, react });
}

/** Goes to another group, with the same rows, image and zoom where it has them. */
export function goTo(group, changes = {}) {
  const next = defaults(group);
  const same = (key) => group.rows.findIndex(({ label }) => label === state.group.rows[key]?.label);
  const rows = state.rows.map(same);
  if (!group.study && rows.length && !rows.includes(-1)) next.rows = rows;
  if (group.baselines.includes(same(state.baseline))) next.baseline = same(state.baseline);
  if (group.images.includes(state.image)) {
    for (const name of ["image", "zoom", "x", "y", "error"]) next[name] = state[name];
  }
  set({ ...next, ...changes });
}

/** A row that is added brings up an image that it has, since a trial keeps only a few. */
export function toggleRow(key) {
  const { rows, group, image } = state;
  if (rows.includes(key)) return set({ rows: rows.filter((k) => k !== key) });
  const files = data.fileLists[group.rows[key].takes[0].outside.result[1]];
  const had = files[group.images.indexOf(image)] ? image : group.images[files.findIndex(Boolean)];
  set({ rows: [...rows, key].sort((a, b) => a - b), image: had ?? image });
}
