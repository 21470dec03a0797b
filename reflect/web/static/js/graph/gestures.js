// Telling a click from a drag, and a drag of a node from one of the background.

const CLICK_PIXELS = 4;

export function followGestures(picture, { nodeAt, drag, zoom, open }) {
  let press = null;

  picture.addEventListener("pointerdown", (event) => {
    if (event.button || !event.isPrimary) return;
    press = { node: nodeAt(event.target), x: event.clientX, y: event.clientY, dragged: false };
  });
  picture.addEventListener("pointermove", (event) => {
    if (!press || !event.isPrimary || !event.buttons) return;
    const [dx, dy] = [event.clientX - press.x, event.clientY - press.y];
    if (!press.dragged && Math.hypot(dx, dy) < CLICK_PIXELS) return;
    picture.setPointerCapture(event.pointerId);
    Object.assign(press, { x: event.clientX, y: event.clientY, dragged: true });
    drag(press.node, dx, dy);
  });
  picture.addEventListener("pointerup", () => {
    if (press?.node && !press.dragged) open(press.node);
    press = null;
  });
  picture.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const { left, top } = picture.getBoundingClientRect();
      zoom(Math.exp(-event.deltaY / 500), event.clientX - left, event.clientY - top);
    },
    { passive: false },
  );
}
