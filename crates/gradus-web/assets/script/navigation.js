// Goes from page to page without unloading the document, so that no key is lost and a failure leaves the form as it
// is. One request is under way at a time, and <html> has `data-busy` meanwhile. After each new page, the window gets
// the event `pagechange`. Uses notices.js, grade-box.js, held-keys.js and steps.js.

/**
 * @typedef {object} Answer
 * @property {boolean} isOk Whether what was asked for was done.
 * @property {Document} [page] The page to show, which may tell of an error.
 * @property {string} [url] That page's URL. A form that was refused has none: it stays where it was.
 * @property {string} [problem] Why there is no page.
 */

/** Chosen by hand: a grade is saved in well under a second, so by now the server is stuck. */
const GRADING_TIMEOUT_MS = 60_000;

const NO_ANSWER = 'gradus did not answer. Check that it is running, and try again.';

/** The URL of what is on screen. After Back or Forward, `location` is ahead of it. */
let shownUrl = location.href;
/** Whether Back or Forward was pressed, and its page has not been asked for yet. */
let hasHistoryMoved = false;

/** @returns {boolean} */
function isBusy() {
  return document.documentElement.hasAttribute('data-busy');
}

/**
 * @param {string} url
 * @param {RequestInit} options
 * @returns {Promise<Answer>}
 */
async function fetchPage(url, options) {
  let response;
  let text;
  try {
    response = await fetch(url, options);
    text = await response.text();
  } catch {
    return { isOk: false, problem: NO_ANSWER };
  }
  if (!response.headers.get('content-type')?.startsWith('text/html')) {
    return { isOk: false, problem: text || NO_ANSWER };
  }
  const page = new DOMParser().parseFromString(text, 'text/html');
  recordStep(page);
  dropRefusedStep(url, options, response.status);
  if (options.method === 'POST' && !response.redirected) return { isOk: false, page };
  return { isOk: response.ok, page, url: response.url + new URL(url, location.href).hash };
}

/**
 * Puts a page on screen, and its URL into the present history entry.
 * @param {Document} page
 * @param {string} url
 */
function showPage(page, url) {
  const searchBoxId = document.querySelector('[type=search]:focus')?.id;
  history.replaceState(null, '', url);
  shownUrl = url;
  for (const fallback of page.querySelectorAll('noscript')) fallback.remove();
  // A browser follows `autofocus` only once in a document.
  const startsInGradeBox = page.querySelector('#grade[autofocus]') !== null;
  page.querySelector('#grade')?.removeAttribute('autofocus');
  document.title = page.title;
  document.body.replaceWith(page.body);
  renderKeys();
  renderSteps();

  const target = location.hash && document.getElementById(location.hash.slice(1));
  if (target) target.scrollIntoView();
  else scrollTo(0, 0);
  const searchBox = searchBoxId && document.getElementById(searchBoxId);
  if (searchBox instanceof HTMLInputElement) {
    searchBox.focus();
    searchBox.select();
  }
  if (startsInGradeBox) selectGradeBox();
  dispatchEvent(new Event('pagechange'));
}

/**
 * Sends a form or follows a link, in place. It does nothing while another is under way.
 * @param {string} url
 * @param {RequestInit} [options]
 * @returns {Promise<void>}
 */
async function navigate(url, options = {}) {
  if (isBusy()) return;
  document.documentElement.toggleAttribute('data-busy', true);
  const isGrading = document.querySelector('#grade, #queue') !== null;
  if (isGrading) startHoldingKeys();
  // The next page's history entry is made now, so that Back leads to this page even before the answer has come.
  if (!history.state?.isReserved) history.pushState({ isReserved: true }, '');

  const signal = isGrading ? AbortSignal.timeout(GRADING_TIMEOUT_MS) : undefined;
  const answer = await fetchPage(url, { ...options, signal });
  if (!answer.isOk) showFailure(answer, options.method === 'POST');
  else if (answer.page && answer.url && !hasHistoryMoved) showPage(answer.page, answer.url);
  await finishNavigation(answer.isOk);
}

/**
 * @param {Answer} answer
 * @param {boolean} isChange Whether the request was to change the course.
 */
function showFailure(answer, isChange) {
  if (hasHistoryMoved) {
    // The teacher must see the failure, so Back or Forward is called off.
    hasHistoryMoved = false;
    if (location.href !== shownUrl) history.pushState(null, '', shownUrl);
  }
  if (answer.page) {
    const entry = history.state;
    showPage(answer.page, answer.url ?? shownUrl);
    // Another try of the form takes the same history entry.
    if (!answer.url) history.replaceState(entry, '');
  } else if (isChange) {
    showError(`Not saved: ${answer.problem} It is safe to send the same again.`);
  } else {
    showError(`Not loaded: ${answer.problem}`);
  }
  selectGradeBox();
}

/**
 * Shows the page that Back or Forward led to.
 * @returns {Promise<boolean>} Whether it is on screen.
 */
async function showHistoryEntry() {
  hasHistoryMoved = false;
  const answer = await fetchPage(location.href, {});
  if (hasHistoryMoved) return false;
  if (answer.page && answer.url) {
    showPage(answer.page, answer.url);
  } else {
    // What is on screen belongs to another URL, and perhaps to another student.
    const retry = document.createElement('button');
    retry.textContent = 'Try again';
    retry.addEventListener('click', onHistoryMove);
    document.querySelector('main')?.replaceChildren(retry);
    shownUrl = location.href;
    showError(`Not loaded: ${answer.problem}`);
  }
  return answer.isOk;
}

/** @returns {Promise<unknown>} Resolves once the page as it is now has been drawn. */
function waitForPaint() {
  return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
}

/**
 * Follows any Back or Forward, and then gives the held keys to the student on screen, or to nobody.
 * @param {boolean} isOk Whether the request succeeded.
 * @returns {Promise<void>}
 */
async function finishNavigation(isOk) {
  let nextBox;
  do {
    while (hasHistoryMoved) isOk = await showHistoryEntry();
    nextBox = isOk && gradeBox()?.hasAttribute('data-takes-held-keys') ? gradeBox() : null;
    if (nextBox) await waitForPaint();
    else await waitForTypingToPause();
  } while (hasHistoryMoved);
  document.documentElement.removeAttribute('data-busy');
  releaseHeldKeys(nextBox);
}

function onHistoryMove() {
  hasHistoryMoved = true;
  // Keys from before the move were meant for another student; those after it wait for the one that it leads to.
  setHeldKeysAside();
  startHoldingKeys();
  if (isBusy()) return;
  document.documentElement.toggleAttribute('data-busy', true);
  finishNavigation(true);
}

/** @returns {boolean} Whether the URL has only moved to another part of the page that is on screen. */
function isMoveWithinPage() {
  const [shownPage, shownPart] = shownUrl.split('#');
  const [page, part] = location.href.split('#');
  return page === shownPage && part !== shownPart;
}

addEventListener('popstate', () => {
  // Loading the page again would lose what is typed into its form.
  if (isMoveWithinPage() && !isBusy()) shownUrl = location.href;
  else onHistoryMove();
});

// A page from the browser's back/forward cache has an old notice, and old grades.
addEventListener('pageshow', (event) => {
  if (event.persisted) onHistoryMove();
});
