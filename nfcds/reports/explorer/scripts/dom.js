// Elements and sortable tables. Text goes in as text nodes only, never as HTML.

export const byId = (id) => document.getElementById(id);

export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

const collator = new Intl.Collator("en", { numeric: true });

/** Numbers by value, then other text, and empty cells last in either direction. */
function compare(a, b, direction) {
  const [first, second] = [a, b].map((row) => row.trim());
  const rank = (text) =>
    ["", "–"].includes(text) ? 2 : Number.isNaN(Number.parseFloat(text)) ? 1 : 0;
  if (rank(first) !== rank(second)) return rank(first) - rank(second);
  return (
    direction *
    (Number.parseFloat(first) - Number.parseFloat(second) || collator.compare(first, second))
  );
}

/** An order is a column's place from 1, negative if it descends. `changed` is told of new ones. */
export function sortable(table, order = "", changed = () => {}) {
  const heads = [...table.tHead.rows[table.tHead.rows.length - 1].cells];
  const sort = (signed) => {
    const [column, direction] = [Math.abs(signed) - 1, Math.sign(signed)];
    if (!heads[column]) return;
    for (const head of heads) head.removeAttribute("aria-sort");
    heads[column].setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
    const rows = [...table.tBodies[0].rows].map((row) => [row, row.cells[column].textContent]);
    table.tBodies[0].append(
      ...rows.sort((a, b) => compare(a[1], b[1], direction)).map(([row]) => row),
    );
  };
  heads.forEach((head, i) => {
    const onclick = () => {
      const next = head.getAttribute("aria-sort") === "ascending" ? -(i + 1) : i + 1;
      sort(next);
      changed(String(next));
    };
    if (head.tagName === "TH") head.replaceChildren(el("button", { onclick }, head.textContent));
  });
  sort(Number(order));
  return table;
}

/** A column has a `title`, a `cell` function of the line, and perhaps a `kind` and `fixed`. */
export function table(columns, lines, attributes) {
  const head = columns.map(({ title, kind, fixed }) =>
    el(fixed ? "td" : "th", { class: kind }, title),
  );
  const body = lines.map((line) =>
    el(
      "tr",
      attributes(line),
      columns.map(({ cell }) => cell(line)),
    ),
  );
  return el("table", {}, el("thead", {}, el("tr", {}, head)), el("tbody", {}, body));
}

/** Replaces an element's content, and leaves the focus on the control that takes the old one's place. */
export function refill(parent, ...children) {
  const controls = () => [...parent.querySelectorAll("button, input")];
  const [focused, { scrollTop, scrollLeft }] = [controls().indexOf(document.activeElement), parent];
  parent.replaceChildren(...children);
  controls()[focused]?.focus({ preventScroll: true });
  parent.scrollTo(scrollLeft, scrollTop);
}
