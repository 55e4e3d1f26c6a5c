import "../../styles/source.css";
import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { Suspense, lazy, useState } from "react";
import { sourceUrl } from "../../api/client";
import type { Citation, Source } from "../../api/types";
import { download } from "../../lib/download";
import { moment } from "../../lib/format";
import { StoredText } from "../../quotes/StoredText";
import { Boundary } from "../../ui/Boundary";
import { IconButton } from "../../ui/Button";
import { Segments } from "../../ui/Form";
import { Loaded, Loading } from "../../ui/States";
import { sourceQuery } from "../queries";
import { useRoom } from "../room";
import { Byline } from "./Byline";
import { SourceCells } from "./SourceCells";

const PdfView = lazy(() => import("./PdfView"));

/** A source as it was stored, open at a quote. */
export function SourceView({ source, citation }: { source: Source; citation: Citation | undefined }) {
  const { run, claim, cited } = useRoom();
  const isPdf = source.format === "pdf";
  const [view, setView] = useState<"page" | "text">(isPdf ? "page" : "text");
  const original = sourceUrl(run.id, source.id, "original");
  const stored = useQuery(sourceQuery(run.id, source));
  return (
    <>
      <header className="source-head">
        {cited.has(source.id) && <span className="marker">{cited.get(source.id)}</span>}
        <h2 className="clip grow" dir="auto">
          {source.title || source.url}
        </h2>
        {isPdf && <Segments label="View" choices={{ page: "Page", text: "Text" }} value={view} onChange={setView} />}
        <IconButton icon={Download} label="Download the original" onClick={() => download(original, "")} />
        <Byline source={source} />
      </header>
      {stored.data && claim && citation && <SourceCells stored={stored.data} claim={claim} citation={citation} />}
      <div className="panel-scroll sheet" data-view={view} tabIndex={0} role="group" aria-label="Stored source">
        <Loaded query={stored}>
          {(text) =>
            view === "text" ? (
              <StoredText stored={text} citation={citation} />
            ) : (
              <Boundary>
                <Suspense fallback={<Loading />}>
                  <PdfView url={original} stored={text} citation={citation} />
                </Suspense>
              </Boundary>
            )
          }
        </Loaded>
        <p className="hint provenance">
          As read on {moment(source.retrieved_at)}. SHA-256 of its text: <code>{source.sha256}</code>
        </p>
      </div>
    </>
  );
}
