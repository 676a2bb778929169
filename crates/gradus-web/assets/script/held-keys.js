// Keys that are typed while the next page is on its way. They are held in plain view, and then either typed into the
// box of the student who has come on screen, or shown as not used. Uses grade-box.js.

/**
 * The keys that are held besides characters, and how each is shown.
 * @type {Map<string, string>}
 */
const KEY_SYMBOLS = new Map([
  ['Enter', '⏎'],
  ['Backspace', '⌫'],
  ['ArrowDown', '↓'],
  [UNDO_KEY, '[Undo]'],
  [REDO_KEY, '[Redo]'],
]);

/** Chosen by hand: longer than the gaps between the keys of someone who types a list of grades. */
const TYPING_PAUSE_MS = 1500;

let isHoldingKeys = false;
/** @type {string[]} */
let heldKeys = [];
/**
 * Keys that went to nobody. They are shown until the teacher dismisses them.
 * @type {string[]}
 */
let unusedKeys = [];

/** Brings the page's two lists of keys up to date, and locks the box while keys are held. */
function renderKeys() {
  renderKeyList('#held-keys', heldKeys);
  renderKeyList('#unused-keys', unusedKeys);
  const box = gradeBox();
  if (box) box.readOnly = isHoldingKeys;
}

/**
 * @param {string} selector
 * @param {string[]} keys
 */
function renderKeyList(selector, keys) {
  document.querySelector(selector)?.toggleAttribute('hidden', keys.length === 0);
  const text = keys.map((key) => KEY_SYMBOLS.get(key) ?? key).join('');
  document.querySelector(`${selector} samp`)?.replaceChildren(text);
}

function startHoldingKeys() {
  isHoldingKeys = true;
  renderKeys();
}

/** Gives the held keys to nobody. A second press of Enter, alone, is not worth telling. */
function setHeldKeysAside() {
  if (heldKeys.some((key) => key !== 'Enter')) unusedKeys.push(...heldKeys);
  heldKeys = [];
  renderKeys();
}

/**
 * Ends the holding. If a key sends the form, holding starts again, and the rest wait for the next student.
 * @param {HTMLInputElement | null} box Gets the keys. Without one, they are set aside.
 */
function releaseHeldKeys(box) {
  isHoldingKeys = false;
  renderKeys();
  if (!box) return setHeldKeysAside();
  while (heldKeys.length > 0 && !isHoldingKeys) {
    const [key] = heldKeys.splice(0, 1);
    typeInto(box, key);
  }
  renderKeys();
}

/**
 * Someone who types ahead does not see at once that no student follows. If holding ended in the middle of their "10",
 * the student on screen would get a 0.
 * @returns {Promise<void>}
 */
async function waitForTypingToPause() {
  let countBefore = 0;
  while (heldKeys.length !== countBefore) {
    countBefore = heldKeys.length;
    await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
  }
}

addEventListener('keydown', (event) => {
  const key = keyName(event);
  if (!isHoldingKeys || key === null || event.target instanceof HTMLSelectElement) return;
  const isCharacter = [...key].length === 1;
  if (!isCharacter && !KEY_SYMBOLS.has(key)) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  if (!event.repeat) heldKeys.push(key);
  renderKeys();
}, { capture: true });

addEventListener('paste', (event) => {
  if (!isHoldingKeys) return;
  event.preventDefault();
  heldKeys.push(...(event.clipboardData?.getData('text').trim().replace(/\s+/g, ' ') ?? ''));
  renderKeys();
});

addEventListener('click', (event) => {
  if (!(event.target instanceof Element && event.target.closest('#unused-keys button'))) return;
  unusedKeys = [];
  renderKeys();
  gradeBox()?.focus();
});

addEventListener('beforeunload', (event) => {
  if (heldKeys.length > 0) event.preventDefault();
});
