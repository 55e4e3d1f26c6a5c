import { Fragment, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Block, Citation, SourceText } from "../../api/types";
import { Button } from "../../ui/Button";
import { around, encode } from "./bytes";
import { revealMark } from "./reveal";

/** How many blocks are shown on each side of the quote, and added at a time. A source may be a whole book. */
const REACH = 150;

/** The text into which citations point. It is only ever text, whatever markup it holds. */
export function StoredText({ stored, citation }: { stored: SourceText; citation: Citation | undefined }) {
  const bytes = useMemo(() => encode(stored.text), [stored]);
  const blocks: Block[] =
    stored.blocks.length > 0 ? stored.blocks : [{ kind: "paragraph", range: { start: 0, end: bytes.length } }];
  return (
    <Excerpt
      key={citation && `${citation.start}-${citation.end}`}
      bytes={bytes}
      blocks={blocks}
      pages={stored.pages}
      citation={citation}
    />
  );
}

function Excerpt({
  bytes,
  blocks,
  pages,
  citation,
}: {
  bytes: Uint8Array;
  blocks: Block[];
  pages: number[];
  citation: Citation | undefined;
}) {
  const ref = useRef<HTMLDivElement>(null);
  const at = Math.max(
    0,
    blocks.findIndex(({ range }) => range.end > (citation?.start ?? 0)),
  );
  const [from, setFrom] = useState(Math.max(0, at - REACH));
  const [to, setTo] = useState(at + REACH);
  useLayoutEffect(() => revealMark(ref.current), []);
  const pageOf = (block: Block | undefined) =>
    block ? pages.findLastIndex((start) => start <= block.range.start) + 1 : 0;
  return (
    <div ref={ref} className="stored-text">
      {from > 0 && (
        <Button className="more" onClick={() => setFrom(Math.max(0, from - REACH))}>
          Show earlier text
        </Button>
      )}
      {blocks.slice(from, to).map((block, index, shown) => {
        const [before, quoted, after] = around(bytes, block.range, citation);
        return (
          <Fragment key={block.range.start}>
            {pageOf(block) !== pageOf(shown[index - 1]) && <p className="page-break label">Page {pageOf(block)}</p>}
            <p dir="auto" data-kind={typeof block.kind === "string" ? block.kind : "heading"}>
              {before}
              {quoted && <mark>{quoted}</mark>}
              {after}
            </p>
          </Fragment>
        );
      })}
      {to < blocks.length && (
        <Button className="more" onClick={() => setTo(to + REACH)}>
          Show more
        </Button>
      )}
    </div>
  );
}
