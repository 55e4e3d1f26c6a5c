/** Brings the first highlight inside `element` a third of the way down its panel, and scrolls nothing else. */
export function revealMark(element: HTMLElement | null) {
  const [mark, panel] = [element?.querySelector("mark"), element?.closest(".panel-scroll")];
  if (mark && panel)
    panel.scrollTop += mark.getBoundingClientRect().top - panel.getBoundingClientRect().top - panel.clientHeight / 3;
}
