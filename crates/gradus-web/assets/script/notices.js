// Errors that the script itself has to tell. The server's are in the page that it sends.

/**
 * Shows an error in place of the page's notice.
 * @param {string} text
 */
function showError(text) {
  const notice = document.createElement('p');
  notice.id = 'notice';
  notice.className = 'error banner';
  notice.setAttribute('role', 'alert');
  notice.textContent = text;
  document.querySelector('#notice')?.remove();
  document.querySelector('main')?.prepend(notice);
}
