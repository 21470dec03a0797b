// All that is on screen is named by the URL: #/view?param=value

const OF_THE_DRAWER = ["note", "tab"];

export function route() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view: view || "memories", params: new URLSearchParams(query) };
}

/** The route without the drawer's part, which does not concern the view behind it. */
export const viewKey = () => link(Object.fromEntries(OF_THE_DRAWER.map((name) => [name, null])));

/** This URL with some parameters changed. An empty value removes one; an array repeats it. */
export function link(changes) {
  const { view, params } = route();
  return linkTo(view, changes, params);
}

export function linkTo(view, changes = {}, params = new URLSearchParams()) {
  for (const [name, values] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [values].flat()) if (value) params.append(name, value);
  }
  return `#/${view}${params.size ? "?" : ""}${params}`;
}

export const noteLink = (id) => link({ note: id, tab: null });

export function go(url, { replace = false } = {}) {
  if (replace) location.replace(url);
  else location.assign(url);
}
