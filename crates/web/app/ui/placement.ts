const GAP = 6;
const MARGIN = 10;

/** Puts a fixed element under `anchor`, or over it if there is no room, and inside the window. */
export function placeBy(element: HTMLElement, anchor: DOMRect) {
  const { offsetWidth: width, offsetHeight: height } = element;
  const { clientWidth, clientHeight } = document.documentElement;
  const left = anchor.left + width + MARGIN > clientWidth ? anchor.right - width : anchor.left;
  const top = anchor.bottom + GAP + height + MARGIN > clientHeight ? anchor.top - GAP - height : anchor.bottom + GAP;
  element.style.left = `${Math.max(MARGIN, left)}px`;
  element.style.top = `${Math.max(MARGIN, top)}px`;
}
