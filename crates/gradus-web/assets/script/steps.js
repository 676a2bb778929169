// This tab's own steps, for Undo and Redo. They are in `sessionStorage`, which no other tab shares and a reload keeps.
// The server reports each step in the attributes of #steps on the page that follows it: see `step.rs`.

/**
 * @typedef {object} Step
 * @property {string} revision The change that the server must take back.
 * @property {string} label What the button calls it.
 */

/**
 * @typedef {object} Steps
 * @property {Step[]} undo The latest last.
 * @property {Step[]} redo The latest last.
 */

/** The path has the access token, so the steps of another course on the same port are not taken for this one's. */
const STEPS_KEY = `steps ${new URL('.', location.href).pathname}`;

/** @type {Steps} */
const steps = loadSteps();

/** @returns {Steps} */
function loadSteps() {
  try {
    return JSON.parse(sessionStorage.getItem(STEPS_KEY) ?? '');
  } catch {
    return { undo: [], redo: [] };
  }
}

function saveSteps() {
  try {
    sessionStorage.setItem(STEPS_KEY, JSON.stringify(steps));
  } catch {
    // Where storage is refused, the steps last until the document is unloaded.
  }
}

/**
 * Takes a step off both lists.
 * @param {string | undefined} revision
 * @returns {Step | undefined}
 */
function removeStep(revision) {
  const removed = [...steps.undo, ...steps.redo].find((step) => step.revision === revision);
  steps.undo = steps.undo.filter((step) => step !== removed);
  steps.redo = steps.redo.filter((step) => step !== removed);
  saveSteps();
  return removed;
}

/**
 * Notes the step that a page reports, whether or not that page comes on screen.
 * @param {Document} page
 */
function recordStep(page) {
  const { revision, label = '', kind, replaces } = page.getElementById('steps')?.dataset ?? {};
  if (!revision) return;
  // A form that is sent again reports the same step again.
  removeStep(revision);
  const step = { revision, label: removeStep(replaces)?.label ?? label };
  if (kind === 'new') steps.redo = [];
  steps[kind === 'undo' ? 'redo' : 'undo'].push(step);
  saveSteps();
}

/**
 * Drops a step that the course refuses to take back, so that the ones before it can be reached.
 * @param {string} url Where a form was sent.
 * @param {RequestInit} options
 * @param {number} status
 */
function dropRefusedStep(url, { body }, status) {
  const isStep = /\/(undo|redo)$/.test(new URL(url, location.href).pathname);
  const isRefused = status === 409 || status === 422;
  if (isStep && isRefused && body instanceof URLSearchParams) removeStep(body.get('change') ?? undefined);
}

/** Points each of the two buttons at the latest step of its list, or hides it. */
function renderSteps() {
  for (const [route, list] of Object.entries(steps)) {
    const button = document.getElementById(route);
    const field = button?.closest('form')?.elements.namedItem('change');
    if (!button || !(field instanceof HTMLInputElement)) continue;
    const step = list.at(-1);
    field.form?.toggleAttribute('hidden', !step);
    field.value = step?.revision ?? '';
    button.title = step?.label ?? '';
    button.querySelector('span')?.replaceChildren(button.title);
  }
}

addEventListener('DOMContentLoaded', () => {
  recordStep(document);
  renderSteps();
});
