// On a page with grades that are being refitted, offers the new ones once they are there.

/** @returns {Promise<void>} */
async function offerNewGrades() {
  const link = document.querySelector('#stale a');
  if (!link) return;
  const response = await fetch('fitted').catch(() => null);
  if (response) link.removeAttribute('hidden');
}

addEventListener('DOMContentLoaded', offerNewGrades);
addEventListener('pagechange', offerNewGrades);
