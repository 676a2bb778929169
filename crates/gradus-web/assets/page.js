// Every page works without this. It adds dropping, keys, and word of a finished refit.
'use strict';

/** @type {number} The server's limit. */
const MAX_UPLOAD = 100 * 2 ** 20;

/** @param {HTMLInputElement} input @returns {void} */
function upload(input) {
  const size = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const isTooLarge = size > MAX_UPLOAD;
  input.nextElementSibling.textContent = isTooLarge
    ? 'An upload may have 100 MiB. Leave out pictures and videos, or give it in parts.'
    : 'Reading…';
  input.parentElement.classList.toggle('refused', isTooLarge);
  if (!isTooLarge) input.form.requestSubmit();
}

for (const input of document.querySelectorAll('.drop-zone input')) {
  input.addEventListener('change', () => input.files.length && upload(input));
  // The whole page takes a drop: beside the box, the browser would leave the page to show the file.
  addEventListener('dragover', (event) => { event.preventDefault(); input.parentElement.classList.add('over'); });
  addEventListener('dragleave', () => input.parentElement.classList.remove('over'));
  addEventListener('drop', (event) => {
    event.preventDefault();
    input.parentElement.classList.remove('over');
    input.files = event.dataTransfer.files;
    if (input.files.length) upload(input);
  });
}

for (const select of document.querySelectorAll('[data-submit]')) {
  select.addEventListener('change', () => select.form.requestSubmit());
}

// A second Enter would be taken for a second tab.
let sentAt = -Infinity;
addEventListener('submit', (event) => {
  if (event.timeStamp - sentAt < 2000) event.preventDefault();
  else sentAt = event.timeStamp;
});
addEventListener('pageshow', () => { sentAt = -Infinity; });

const grade = document.querySelector('#grade');
grade?.setSelectionRange(0, grade.value.length);
addEventListener('keydown', (event) => {
  if (event.repeat || grade?.value) return;
  const isUndo = event.key === 'z' && (event.ctrlKey || event.metaKey);
  const isSkip = event.key === 'ArrowDown' && event.target === grade;
  const control = document.querySelector(isUndo ? '#undo' : '#skip');
  if (control && (isUndo || isSkip)) { event.preventDefault(); control.click(); }
});

const fresh = document.querySelector('#stale a');
if (fresh) fetch('fitted').then(() => { fresh.hidden = false; });
