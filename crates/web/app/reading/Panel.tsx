import { ChevronDown, ChevronUp, X } from "lucide-react";
import { useEffect, useRef } from "react";
import { IconButton } from "../ui/Button";
import { Segments } from "../ui/Form";
import { Ledger } from "./ledger/Ledger";
import { useRoom } from "./room";
import { ClaimCard } from "./source/ClaimCard";
import { SourceView } from "./source/SourceView";

/** The evidence beside the report, or on a phone over it. */
export function Panel() {
  const { panel, claim, source, citation, listed, step, showPanel } = useRoom();
  const ref = useRef<HTMLElement>(null);
  useEffect(() => ref.current?.focus({ preventScroll: true }), []);
  // What was pressed to get here, such as a claim in the ledger, may have gone and taken the focus with it.
  useEffect(() => {
    if (document.activeElement === document.body) ref.current?.focus({ preventScroll: true });
  }, [panel, claim?.id, source?.id]);
  const place = claim ? listed.indexOf(claim) + 1 : 0;
  return (
    <aside ref={ref} className="panel" aria-label="Evidence" tabIndex={-1}>
      <header className="panel-bar">
        <Segments
          label="Panel"
          choices={{ source: "Source", ledger: "Ledger" }}
          value={panel ?? "source"}
          onChange={showPanel}
        />
        <span className="grow" />
        <span className="hint" role="status">
          {place > 0 && `Claim ${place} of ${listed.length}`}
        </span>
        <IconButton
          icon={ChevronUp}
          label="Previous claim"
          data-repeats
          aria-keyshortcuts="k"
          onClick={() => step(-1)}
        />
        <IconButton icon={ChevronDown} label="Next claim" data-repeats aria-keyshortcuts="j" onClick={() => step(1)} />
        <IconButton icon={X} label="Close the panel" onClick={() => showPanel(null)} />
      </header>
      {panel === "ledger" ? (
        <Ledger />
      ) : (
        <>
          {claim && <ClaimCard claim={claim} />}
          {source && <SourceView key={source.id} source={source} citation={citation} />}
        </>
      )}
    </aside>
  );
}
