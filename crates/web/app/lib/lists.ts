/** `list` without `item` if it has it, and else with it. */
export const toggled = <T>(list: T[], item: T) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];

/** `list` cut wherever `key` changes. */
export function chunked<T>(list: T[], key: (item: T) => unknown): [T, ...T[]][] {
  const chunks: [T, ...T[]][] = [];
  for (const item of list) {
    const last = chunks.at(-1);
    if (last && key(last[0]) === key(item)) last.push(item);
    else chunks.push([item]);
  }
  return chunks;
}
