export interface Word {
  /** With the space that follows it. */
  text: string;
  isShared: boolean;
}

/** The words of each text, marked by whether they belong to the longest sequence that both have. */
export function differences(first: string, second: string): [Word[], Word[]] {
  const split = (text: string) => (text.match(/\S+\s*/g) ?? []).map((text) => ({ text, isShared: false }));
  const [a, b] = [split(first), split(second)];
  const isSame = (i: number, j: number) => a[i]?.text.trim() === b[j]?.text.trim();
  const lengths = new Uint16Array((a.length + 1) * (b.length + 1));
  const cell = (i: number, j: number) => i * (b.length + 1) + j;
  const longest = (i: number, j: number) => lengths[cell(i, j)] ?? 0;
  for (let i = a.length - 1; i >= 0; i--)
    for (let j = b.length - 1; j >= 0; j--)
      lengths[cell(i, j)] = isSame(i, j) ? longest(i + 1, j + 1) + 1 : Math.max(longest(i + 1, j), longest(i, j + 1));
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (isSame(i, j)) for (const word of [a[i++], b[j++]]) Object.assign(word ?? {}, { isShared: true });
    else if (longest(i + 1, j) >= longest(i, j + 1)) i++;
    else j++;
  }
  return [a, b];
}
