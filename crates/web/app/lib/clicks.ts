const CONTROLS =
  "button:not([data-repeats]), a[href], summary, label, [role=option], input:is([type=checkbox], [type=radio])";

/**
 * Makes a double click on any control count as one click. Waiting for the first to be answered would not be enough: a
 * near server answers between the two, and the second then lands on whatever has taken the control's place, such as
 * the next row's button. A button that is meant to be pressed again and again has `data-repeats`.
 */
export function ignoreSecondClicks() {
  const ignore = (event: MouseEvent) => {
    if (event.detail !== 2 || !(event.target as Element).closest(CONTROLS)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}
