import { ChevronLeft, ChevronRight } from "lucide-react";
import type { PDFDocumentProxy } from "pdfjs-dist";
import { useEffect, useMemo, useRef, useState } from "react";
import type { Citation, SourceText } from "../../api/types";
import { around, encode } from "../../quotes/bytes";
import { IconButton } from "../../ui/Button";
import { ErrorNotice, Notice } from "../../ui/Notice";
import { Loading } from "../../ui/States";
import { drawPage, openPdf, showPage } from "./pdf";

interface Props {
  stored: SourceText;
  citation: Citation | undefined;
}

const failure = (cause: unknown) => ({
  message: "This PDF cannot be drawn",
  hint: `${String(cause)} Its stored text is under Text.`,
});

/** The stored PDF, a page at a time, from the page of the quote. */
export default function PdfView({ url, stored, citation }: Props & { url: string }) {
  const [pdf, setPdf] = useState<PDFDocumentProxy>();
  const [error, setError] = useState<ReturnType<typeof failure>>();
  useEffect(() => {
    const task = openPdf(url);
    task.promise.then(setPdf, (cause: unknown) => task.destroyed || setError(failure(cause)));
    return () => void task.destroy();
  }, [url]);
  if (error) return <ErrorNotice error={error} />;
  return pdf ? <Pages key={citation?.start} pdf={pdf} stored={stored} citation={citation} /> : <Loading />;
}

function Pages({ pdf, stored, citation }: Props & { pdf: PDFDocumentProxy }) {
  const [page, setPage] = useState(citation?.page ?? 1);
  const [outcome, setOutcome] = useState<{ isMissed?: boolean; error?: ReturnType<typeof failure> }>();
  const frame = useRef<HTMLDivElement>(null);
  const bytes = useMemo(() => encode(stored.text), [stored]);
  const [before, quote] = around(
    bytes,
    { start: stored.pages[page - 1] ?? 0, end: stored.pages[page] ?? bytes.length },
    citation,
  );
  const goesOn = quote !== "" && citation !== undefined && citation.end > (stored.pages[page] ?? Infinity);
  useEffect(() => {
    let isWanted = true;
    drawPage(pdf, page, quote, before).then(
      (drawn) => {
        if (!isWanted || !frame.current) return;
        showPage(drawn, frame.current);
        setOutcome({ isMissed: quote !== "" && !drawn.sheet.querySelector("mark") });
      },
      (cause: unknown) => isWanted && setOutcome({ error: failure(cause) }),
    );
    return () => {
      isWanted = false;
    };
  }, [pdf, page, quote, before]);
  return (
    <>
      <div className="pager">
        <IconButton
          icon={ChevronLeft}
          label="Previous page"
          data-repeats
          disabled={page <= 1}
          onClick={() => setPage(page - 1)}
        />
        <span>
          Page {page} of {pdf.numPages}
          {goesOn && <span className="strong"> · the quote goes on overleaf</span>}
        </span>
        <IconButton
          icon={ChevronRight}
          label="Next page"
          data-repeats
          disabled={page >= pdf.numPages}
          onClick={() => setPage(page + 1)}
        />
      </div>
      {!outcome && <Loading />}
      <ErrorNotice error={outcome?.error} />
      {outcome?.isMissed && (
        <Notice>
          <p>The quote is on this page, but cannot be outlined on it, as happens with a scan:</p>
          <blockquote>{quote}</blockquote>
        </Notice>
      )}
      <div ref={frame} />
    </>
  );
}
