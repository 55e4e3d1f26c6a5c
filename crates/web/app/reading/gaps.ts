import type { ManuscriptLine, Run, Unread } from "../api/types";

/** What an audited sentence cites and the audit did not read. */
interface Gap {
  pages: Unread[];
  /** Nothing that it cites was read. */
  isTotal: boolean;
}

/** By the id of the claim. A citation that gives no address, such as of a book, leaves a gap without pages. */
export function gapsOf({ unread, sources }: Run, lines: ManuscriptLine[]): Map<string, Gap> {
  const gaps = new Map<string, Gap>();
  for (const { claim, urls } of lines) {
    const pages = unread.filter(({ url }) => urls.includes(url));
    const isTotal = pages.length === urls.length || sources.length === 0;
    if (claim && (isTotal || pages.length > 0)) gaps.set(claim, { pages, isTotal });
  }
  return gaps;
}
