/**
 * The collection that a path such as `/library/Q%26A` names. It needs the path as the browser has it. The router's own
 * parameter is only half decoded, so that it is the same for the names "&" and "%26".
 */
export function collectionIn(pathname: string): string | undefined {
  const name = /^\/library\/([^/]+)\/?$/i.exec(pathname)?.[1];
  try {
    return name && decodeURIComponent(name);
  } catch {
    // Someone typed a bare percent sign.
    return name;
  }
}
