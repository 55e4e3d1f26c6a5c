/** `list` without `item` if it has it, and else with it. */
export const toggled = <T>(list: T[], item: T) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
