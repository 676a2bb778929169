// The box in which a grade is typed, and the keys that act on it.

/** The name of Ctrl-Z, or of Cmd-Z, beside the values of `KeyboardEvent.key`. */
const UNDO_KEY = 'Undo';

/** @returns {HTMLInputElement | null} */
function gradeBox() {
  return document.querySelector('input#grade');
}

/** Focuses the box, so that what is typed next replaces its text. */
function selectGradeBox() {
  gradeBox()?.focus();
  gradeBox()?.select();
}

/**
 * @param {KeyboardEvent} event
 * @returns {string | null} The key, or null for one of the browser's shortcuts.
 */
function keyName(event) {
  const hasCommandKey = (event.ctrlKey || event.metaKey) && !event.getModifierState('AltGraph');
  if (hasCommandKey) return event.key === 'z' ? UNDO_KEY : null;
  return event.key;
}

/**
 * Skips or undoes, if this is the key for it and no new grade has been typed.
 * @param {string} key
 * @returns {boolean} Whether the key was used.
 */
function runShortcut(key) {
  const box = gradeBox();
  if (box && box.value !== '' && box.value !== box.dataset.savedGrade) return false;
  const selector = { ArrowDown: '#skip', [UNDO_KEY]: '#undo' }[key];
  const control = selector && document.querySelector(selector);
  if (!(control instanceof HTMLElement)) return false;
  control.click();
  return true;
}

/**
 * Does what a key would have done, had it been typed into the box.
 * @param {HTMLInputElement} box
 * @param {string} key
 */
function typeInto(box, key) {
  const start = box.selectionStart ?? 0;
  const end = box.selectionEnd ?? 0;
  if (key === 'Enter') {
    if (box.value !== '') box.form?.requestSubmit();
  } else if (key === 'Backspace') {
    box.setRangeText('', start < end ? start : Math.max(start - 1, 0), end, 'end');
  } else if (key === 'ArrowDown' || key === UNDO_KEY) {
    runShortcut(key);
  } else {
    box.setRangeText(key, start, end, 'end');
  }
}

addEventListener('keydown', (event) => {
  const key = keyName(event);
  const isInBox = event.target === gradeBox();
  if (event.repeat) {
    // An Enter that is kept down must not save again.
    if (key === 'Enter' && isInBox) event.preventDefault();
  } else if (key === UNDO_KEY || (key === 'ArrowDown' && isInBox)) {
    if (runShortcut(key)) event.preventDefault();
  }
});

addEventListener('DOMContentLoaded', () => {
  const box = gradeBox();
  // On a slow machine the teacher may have begun to type.
  if (box?.autofocus && box.value === box.defaultValue) box.setSelectionRange(0, box.value.length);
});
