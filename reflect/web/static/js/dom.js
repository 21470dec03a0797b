// Building elements. A string child is always text, so nothing in a note can become markup.

/** `h("a.card.wide", {href, onclick}, ...children)`; the attributes may be left out. */
export const h = (tag, ...rest) => build("http://www.w3.org/1999/xhtml", tag, rest);
export const svg = (tag, ...rest) => build("http://www.w3.org/2000/svg", tag, rest);

export function fill(element, ...children) {
  element.replaceChildren(...present(children));
  return element;
}

function build(namespace, tag, rest) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElementNS(namespace, name);
  if (classes.length) element.classList.add(...classes);
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (key.startsWith("aria-") && value != null) element.setAttribute(key, value);
    else if (value != null && value !== false)
      element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, rest);
}

const present = (children) =>
  children.flat(Infinity).filter((c) => c != null && c !== false && c !== "");
