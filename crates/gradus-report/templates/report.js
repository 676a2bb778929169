// Searches, sorts and pages the report's tables. Users' text is only ever set as textContent.
"use strict";

/**
 * How a grade came about, as explain/mod.rs writes it.
 * @typedef {object} Explanation
 * @property {string[]} opening
 * @property {Array<{points: string, words: string}>} parts
 * @property {string[]} [criteria]
 * @property {string[]} closing
 * @property {string} reviews_heading
 * @property {string[]} reviews
 */

/**
 * One row of a table, as listing.rs writes it. The last two fields are this script's own.
 * @typedef {object} Row
 * @property {string[]} cells
 * @property {string} [keywords] What a search finds it by, beside its cells.
 * @property {number[]} [bar] The interval's two ends and the grade, in percent of the scale.
 * @property {Explanation} [explanation] What opens under it.
 * @property {number} [essay] Or the number of the template that does.
 * @property {boolean} [isOpen]
 * @property {string} [searchText]
 */

const ROWS_PER_PAGE = 100;
const collator = new Intl.Collator(undefined, { numeric: true });

/** @type {(parent: Element, tag: string, text?: string) => HTMLElement} */
function append(parent, tag, text = "") {
  const element = parent.appendChild(document.createElement(tag));
  element.textContent = text;
  return element;
}

/** In lower case and without accents. Greek has two lower-case sigmas. @type {(text: string) => string} */
function fold(text) {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ς", "σ");
}

/** Whether a row has all of the words, in any order. @type {(row: Row, words: string[]) => boolean} */
function matches(row, words) {
  row.searchText ??= fold([...row.cells, row.keywords].join(" "));
  return words.every((word) => row.searchText.includes(word));
}

/** @type {(cell: HTMLElement, bar: number[]) => void} */
function drawBar(cell, [low, high, grade]) {
  const bar = append(cell, "div");
  bar.className = "bar";
  const interval = append(bar, "i");
  interval.style.left = `${low}%`;
  interval.style.width = `${high - low}%`;
  append(bar, "b").style.left = `${grade}%`;
}

/** The same elements as explanation.html has. @type {(cell: HTMLElement, explanation: Explanation) => void} */
function drawExplanation(cell, explanation) {
  const box = append(cell, "div");
  box.className = "explanation";
  explanation.opening.forEach((line) => append(box, "p", line));
  const table = append(box, "table");
  table.className = "parts";
  for (const part of explanation.parts) {
    const line = append(table, "tr");
    append(line, "td", part.points);
    append(line, "td", part.words);
  }
  explanation.closing.forEach((line) => append(box, "p", line));
  drawList(box, "By criterion", explanation.criteria ?? []);
  drawList(box, explanation.reviews_heading, explanation.reviews);
}

/** Draws nothing if there are no lines. @type {(parent: Element, heading: string, lines: string[]) => void} */
function drawList(parent, heading, lines) {
  if (lines.length === 0) return;
  append(parent, "h3", heading);
  const list = append(parent, "ul");
  lines.forEach((line) => append(list, "li", line));
}

/** The table row that opens under a submission. @type {(row: Row, columns: number) => HTMLElement} */
function makeDetail(row, columns) {
  const detail = document.createElement("tr");
  const cell = append(detail, "td");
  cell.colSpan = columns;
  if (row.essay === undefined) {
    drawExplanation(cell, row.explanation);
  } else {
    cell.append(document.getElementById(`essay-${row.essay}`).content.cloneNode(true));
  }
  return detail;
}

/** Turns a line's first cell into a button that opens its detail. @type {(line: HTMLTableRowElement, row: Row) => void} */
function makeOpenable(line, row) {
  line.cells[0].replaceChildren();
  const button = append(line.cells[0], "button", row.cells[0]);
  let detail;
  const update = () => {
    button.setAttribute("aria-expanded", String(Boolean(row.isOpen)));
    if (row.isOpen) {
      detail ??= makeDetail(row, line.cells.length);
      line.after(detail);
    } else {
      detail?.remove();
    }
  };
  button.onclick = () => {
    row.isOpen = !row.isOpen;
    update();
  };
  update();
}

/** One table, with its search box and its pages. */
class Listing {
  /** @param {HTMLElement} section */
  constructor(section) {
    /** @type {Row[]} */
    this.allRows = JSON.parse(section.querySelector("script").textContent);
    this.foundRows = this.allRows;
    this.firstShown = 0;
    this.headers = [...section.querySelectorAll("thead th")];
    this.body = section.querySelector("tbody");
    this.searchBox = section.querySelector("input");
    this.status = section.querySelector("[role=status]");
    this.previousButton = section.querySelector(".previous");
    this.nextButton = section.querySelector(".next");

    this.headers.forEach((header, column) => {
      header.querySelector("button").onclick = () => this.sortBy(column);
    });
    this.searchBox.oninput = () => this.search();
    this.previousButton.onclick = () => this.turnTo(this.firstShown - ROWS_PER_PAGE);
    this.nextButton.onclick = () => this.turnTo(this.firstShown + ROWS_PER_PAGE);
    addEventListener("beforeprint", () => this.draw(this.foundRows));
    addEventListener("afterprint", () => this.showPage());
    this.showPage();
  }

  search() {
    const words = fold(this.searchBox.value).split(/[\s,]+/).filter(Boolean);
    this.foundRows = words.length ? this.allRows.filter((row) => matches(row, words)) : this.allRows;
    this.firstShown = 0;
    this.showPage();
  }

  /** Ascending, or descending if it is ascending already. @param {number} column */
  sortBy(column) {
    const header = this.headers[column];
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    this.headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");

    const isBars = header.hasAttribute("data-bars");
    const textOf = (row) => (isBars ? String(row.bar?.at(-1) ?? "") : row.cells[column]);
    const isNumber = isBars || header.classList.contains("number");
    const compare = isNumber ? (a, b) => parseFloat(a) - parseFloat(b) : collator.compare;
    this.allRows.sort((firstRow, secondRow) => {
      const first = textOf(firstRow);
      const second = textOf(secondRow);
      // An empty cell comes last either way.
      return first && second ? sign * compare(first, second) : Number(!first) - Number(!second);
    });
    this.search();
  }

  /** @param {number} firstShown */
  turnTo(firstShown) {
    if (firstShown < 0 || firstShown >= this.foundRows.length) return;
    this.firstShown = firstShown;
    this.showPage();
  }

  showPage() {
    const count = this.foundRows.length;
    const end = Math.min(this.firstShown + ROWS_PER_PAGE, count);
    this.draw(this.foundRows.slice(this.firstShown, end));
    this.status.textContent = count ? `${this.firstShown + 1} to ${end} of ${count}` : "Nothing matches";
    this.previousButton.setAttribute("aria-disabled", String(this.firstShown === 0));
    this.nextButton.setAttribute("aria-disabled", String(end === count));
    for (const button of [this.previousButton, this.nextButton]) {
      button.hidden = this.allRows.length <= ROWS_PER_PAGE;
    }
  }

  /** @param {Row[]} rows */
  draw(rows) {
    this.body.replaceChildren();
    for (const row of rows) {
      const line = append(this.body, "tr");
      this.headers.forEach((header, column) => {
        const cell = append(line, column === 0 ? "th" : "td", row.cells[column]);
        cell.className = header.className;
        if (row.bar && header.hasAttribute("data-bars")) drawBar(cell, row.bar);
      });
      line.cells[0].scope = "row";
      if (row.explanation !== undefined || row.essay !== undefined) makeOpenable(line, row);
    }
  }
}

document.querySelectorAll(".listing").forEach((section) => new Listing(section));
