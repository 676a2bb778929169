// On the page of a pull or a push that is under way, shows each newer state of it. Uses navigation.js.

/** @returns {Promise<void>} */
async function followJob() {
  const section = document.getElementById('job');
  if (!section?.dataset.url) return;
  // The server holds its answer back for a moment, so this loop needs no pause of its own.
  const answer = await fetchPage(section.dataset.url, {});
  if (!section.isConnected) return;
  if (answer.page && answer.url) showPage(answer.page, answer.url);
  else showError(`Not loaded: ${answer.problem}`);
}

addEventListener('DOMContentLoaded', followJob);
addEventListener('pagechange', followJob);
