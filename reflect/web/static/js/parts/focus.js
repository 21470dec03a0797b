// Redrawing replaces the focused element; the keyboard should stay where it was.

const FOCUSABLE = "a, button, input, select, textarea, [tabindex]";

export function keepingFocus(container, redraw) {
  const before = document.activeElement;
  const inside = container !== before && container.contains(before);
  redraw();
  if (!inside) return;
  const twin = [...container.querySelectorAll(FOCUSABLE)].find((one) => name(one) === name(before));
  (twin ?? container).focus({ preventScroll: true });
}

const name = (element) => element.dataset.item ?? element.ariaLabel ?? element.textContent;
