"use strict";
const PAGE = 100;
const collator = new Intl.Collator(undefined, { numeric: true });

/** @type {(parent: Element, tag: string, text?: string) => HTMLElement} */
function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

/** @type {(cell: HTMLElement, bar: number[]) => void} */
function drawBar(cell, [low, high, grade]) {
  const bar = add(cell, "div");
  bar.className = "bar";
  Object.assign(add(bar, "i").style, { left: `${low}%`, width: `${high - low}%` });
  add(bar, "b").style.left = `${grade}%`;
}

/** @type {(line: HTMLTableRowElement, more: {why: string, isOpen?: boolean}, name: string) => void} */
function makeOpenable(line, more, name) {
  const button = add(line.cells[0], "button", name);
  const detail = document.createElement("tr");
  const update = () => {
    button.setAttribute("aria-expanded", String(Boolean(more.isOpen)));
    if (!more.isOpen) return detail.remove();
    detail.replaceChildren();
    const cell = add(detail, "td");
    cell.colSpan = 20;
    add(cell, "pre", more.why);
    line.after(detail);
  };
  button.onclick = () => {
    more.isOpen = !more.isOpen;
    update();
  };
  update();
}

/** Search, sort and pages for one table. @type {(section: HTMLElement) => void} */
function animate(section) {
  const all = JSON.parse(section.querySelector("script").textContent);
  const heads = [...section.querySelectorAll("thead th[data-column]")];
  const [search, body, status] = ["input", "tbody", "[role=status]"].map((name) => section.querySelector(name));
  const [previous, next] = section.querySelectorAll(".controls button");
  let rows = all;
  let first = 0;

  const show = (from = first, count = PAGE) => {
    body.replaceChildren();
    for (const [cells, more] of rows.slice(from, from + count)) {
      const line = add(body, "tr");
      cells.forEach((text, column) => {
        add(line, column ? "td" : "th", more && !column ? "" : text).className = heads[column].className;
      });
      line.cells[0].scope = "row";
      if (!more) continue;
      const cell = add(line, "td");
      if (more.bar) drawBar(cell, more.bar);
      makeOpenable(line, more, cells[0]);
    }
    const last = Math.min(first + PAGE, rows.length);
    status.textContent = rows.length ? `${first + 1} to ${last} of ${rows.length}` : "Nothing matches";
    previous.setAttribute("aria-disabled", String(first === 0));
    next.setAttribute("aria-disabled", String(last === rows.length));
    previous.hidden = next.hidden = all.length <= PAGE;
  };
  const filter = () => {
    const wanted = search.value.trim().toLowerCase();
    rows = all.filter(([cells]) => cells.some((text) => text.toLowerCase().includes(wanted)));
    show((first = 0));
  };
  heads.forEach((head, column) => {
    head.firstElementChild.onclick = () => {
      const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
      heads.forEach((other) => other.removeAttribute("aria-sort"));
      head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const compare = head.className ? (a, b) => parseFloat(a) - parseFloat(b) : collator.compare;
      // An empty cell comes last either way.
      all.sort(([{ [column]: a }], [{ [column]: b }]) => (a && b ? sign * compare(a, b) : !a - !b));
      filter();
    };
  });
  search.oninput = filter;
  previous.onclick = () => show((first = Math.max(first - PAGE, 0)));
  next.onclick = () => first + PAGE < rows.length && show((first += PAGE));
  addEventListener("beforeprint", () => show(0, rows.length));
  addEventListener("afterprint", () => show());
  show();
}

document.querySelectorAll(".listing").forEach(animate);
