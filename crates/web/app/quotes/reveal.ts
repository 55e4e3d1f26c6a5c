/** From where to where the highlights inside `element` reach across the screen, over all their lines. */
export function reachOfMarks(element: HTMLElement) {
  const boxes = [...element.querySelectorAll("mark")].map((mark) => mark.getBoundingClientRect());
  if (boxes.length === 0) return undefined;
  return { left: Math.min(...boxes.map(({ left }) => left)), right: Math.max(...boxes.map(({ right }) => right)) };
}

/**
 * Brings the highlights inside `element` to the middle of its panel's width, with the first a third of the way down.
 * It scrolls nothing else.
 */
export function revealMark(element: HTMLElement | null) {
  const [mark, panel] = [element?.querySelector("mark"), element?.closest(".panel-scroll")];
  const reach = element && reachOfMarks(element);
  if (!mark || !panel || !reach) return;
  const [inner, outer] = [mark.getBoundingClientRect(), panel.getBoundingClientRect()];
  const middle = outer.left + panel.clientLeft + panel.clientWidth / 2;
  panel.scrollBy((reach.left + reach.right) / 2 - middle, inner.top - outer.top - outer.height / 3);
}
