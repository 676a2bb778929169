// The box in which a grade is typed, and the keys that act on it.

/** The name of Ctrl-Z, or of Cmd-Z, beside the values of `KeyboardEvent.key`. */
const UNDO_KEY = 'Undo';
/** The name of Ctrl-Y and Ctrl-Shift-Z, or of the same with Cmd. */
const REDO_KEY = 'Redo';

/** The control that each shortcut clicks. */
const SHORTCUTS = new Map([['ArrowDown', '#skip'], [UNDO_KEY, '#undo'], [REDO_KEY, '#redo']]);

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
  if (!hasCommandKey) return event.key;
  const letter = event.key.toLowerCase();
  if (letter === 'z') return event.shiftKey ? REDO_KEY : UNDO_KEY;
  return letter === 'y' ? REDO_KEY : null;
}

/**
 * Skips, undoes or redoes, if this is the key for it and no new grade has been typed.
 * @param {string} key
 * @returns {boolean} Whether the key was used.
 */
function runShortcut(key) {
  const box = gradeBox();
  if (box && box.value !== '' && box.value !== box.dataset.savedGrade) return false;
  const otherBoxes = box?.form?.querySelectorAll('[name=points], [name=comment]') ?? [];
  if ([...otherBoxes].some((other) => other.value !== other.defaultValue)) return false;
  const selector = SHORTCUTS.get(key);
  const control = selector && document.querySelector(selector);
  if (!(control instanceof HTMLElement) || control.closest('[hidden]')) return false;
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
  } else if (SHORTCUTS.has(key)) {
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
    return;
  }
  // In any other field these keys edit the text, and elsewhere the arrow scrolls.
  const isInField = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
  const isShortcut = isInBox || (!isInField && key !== 'ArrowDown');
  if (key !== null && isShortcut && runShortcut(key)) event.preventDefault();
});

addEventListener('DOMContentLoaded', () => {
  const box = gradeBox();
  // On a slow machine the teacher may have begun to type.
  if (box?.autofocus && box.value === box.defaultValue) box.setSelectionRange(0, box.value.length);
});
