import { TextSearch } from "lucide-react";
import { type ReactNode, useState } from "react";
import { place } from "../lib/format";
import { Passage } from "./Passage";
import type { Quote } from "./quote";

/** A quote by itself, which leads to its place in its source. The children go before the source's name. */
export function Quoted({ quote, children }: { quote: Quote; children?: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <figure className="quoted">
      <blockquote dir="auto">{quote.quote}</blockquote>
      <figcaption>
        {children}
        <button type="button" title="Show the passage in its source" onClick={() => setOpen(true)}>
          <TextSearch />
          <span className="clip">{quote.title || place(quote.url)}</span>
        </button>
      </figcaption>
      {isOpen && <Passage quote={quote} onClose={() => setOpen(false)} />}
    </figure>
  );
}
