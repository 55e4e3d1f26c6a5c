import type { ReactNode } from "react";
import { isWebAddress, place } from "../lib/format";

/** A link to a source. Only a web address is followed: any other is shown as text. */
export function Address({ url, children = place(url) }: { url: string; children?: ReactNode }) {
  if (!isWebAddress(url)) return <span title={url}>{children}</span>;
  return (
    <a href={url} title={url} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
