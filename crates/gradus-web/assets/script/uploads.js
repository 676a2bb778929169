// Uploads files as soon as they are chosen or dropped. Uses notices.js.

/** The server's limit, in `request.rs`. */
const MAX_UPLOAD_BYTES = 100 * 2 ** 20;

/** @returns {HTMLInputElement | null} */
function fileInput() {
  return document.querySelector('.drop-zone input');
}

/** @param {HTMLInputElement} input */
function upload(input) {
  const files = [...(input.files ?? [])];
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > MAX_UPLOAD_BYTES) {
    showError('An upload may have 100 MiB. Leave out pictures and videos, or give it in parts.');
  } else if (files.length > 0) {
    input.form?.requestSubmit();
  }
  // Otherwise choosing the same file again, after a failure, would be no change.
  input.value = '';
}

/** @param {boolean} isOver Whether files are being dragged over the page. */
function highlightDropZone(isOver) {
  document.querySelector('.drop-zone')?.classList.toggle('over', isOver);
}

addEventListener('change', (event) => {
  const input = fileInput();
  if (input && event.target === input) upload(input);
});

// The whole page takes a drop: beside the box, the browser would leave the page to show the file.
addEventListener('dragover', (event) => {
  if (!fileInput()) return;
  event.preventDefault();
  highlightDropZone(true);
});

addEventListener('dragleave', () => highlightDropZone(false));

addEventListener('drop', (event) => {
  const input = fileInput();
  if (!input || !event.dataTransfer) return;
  event.preventDefault();
  highlightDropZone(false);
  input.files = event.dataTransfer.files;
  upload(input);
});
