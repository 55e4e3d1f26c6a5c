const CONTROLS = "button, a[href], summary, label, input:is([type=checkbox], [type=radio])";

/**
 * Makes a double click on any control count as one click. Waiting for the first to be answered would not be enough: a
 * near server answers between the two, and the second then lands on whatever has taken the control's place, such as
 * the next row's button. Someone who keeps clicking, to turn pages, loses only that one click.
 */
export function ignoreSecondClicks() {
  const ignore = (event: MouseEvent) => {
    if (event.detail !== 2 || !(event.target as Element).closest(CONTROLS)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", ignore, { capture: true });
}
