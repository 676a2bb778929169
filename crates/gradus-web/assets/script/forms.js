// Sends every form, and every link with `data-in-place`, without unloading the page. Uses navigation.js.

/**
 * @param {FormData} data
 * @returns {URLSearchParams} Its fields that are text.
 */
function textFields(data) {
  const fields = new URLSearchParams();
  for (const [name, value] of data) {
    if (typeof value === 'string') fields.append(name, value);
  }
  return fields;
}

addEventListener('submit', (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  const data = new FormData(form, event.submitter);
  // Attributes, since a field called "action" or "method" would hide the form's property.
  const action = event.submitter?.getAttribute('formaction') ?? form.getAttribute('action') ?? '';
  const method = event.submitter?.getAttribute('formmethod') ?? form.getAttribute('method');
  const url = new URL(action, location.href);
  if (method === 'post') {
    const hasFiles = form.getAttribute('enctype') === 'multipart/form-data';
    navigate(url.href, { method: 'POST', body: hasFiles ? data : textFields(data) });
  } else {
    url.search = textFields(data).toString();
    navigate(url.href);
  }
});

addEventListener('click', (event) => {
  const link = event.target instanceof Element && event.target.closest('a[data-in-place]');
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (!(link instanceof HTMLAnchorElement) || opensElsewhere) return;
  event.preventDefault();
  navigate(link.href);
});

// A drop-down list with `data-submit` needs no button.
addEventListener('change', (event) => {
  const select = event.target;
  if (!(select instanceof HTMLSelectElement && select.hasAttribute('data-submit'))) return;
  select.form?.requestSubmit();
  // Until the new page has come, and if it does not, the list must name what is on screen.
  select.form?.reset();
});

// `data-outdates` has the id of what was worked out from a box. It is hidden while the box has other text.
addEventListener('input', (event) => {
  const box = event.target;
  if (!(box instanceof HTMLInputElement && box.dataset.outdates)) return;
  document.getElementById(box.dataset.outdates)?.toggleAttribute('hidden', box.value !== box.defaultValue);
});
