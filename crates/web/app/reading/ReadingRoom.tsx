import "../styles/reading.css";
import { useQuery } from "@tanstack/react-query";
import { ListFilter } from "lucide-react";
import { useEffect, useMemo } from "react";
import type { ManuscriptLine, Run } from "../api/types";
import { counted } from "../lib/format";
import { useKeys, useTitle } from "../lib/hooks";
import { Chip } from "../ui/Files";
import { Loaded } from "../ui/States";
import { Contents } from "./Contents";
import { NO_FILTER } from "./ledger/filter";
import { Panel } from "./Panel";
import { manuscriptQuery } from "./queries";
import { Report } from "./report/Report";
import { sectionsOf } from "./report/sections";
import { RoomContext, useRoomState } from "./room";
import { TeamworkProvider } from "./teamwork/teamwork";
import { NewerVersion } from "./teamwork/Versions";
import { Toolbar } from "./Toolbar";

const NO_LINES: ManuscriptLine[] = [];

/** A finished run's report, with its evidence beside it. */
export function ReadingRoom({ run }: { run: Run }) {
  const isAudit = run.writer === "audited";
  const manuscript = useQuery({ ...manuscriptQuery(run.id), enabled: isAudit });
  return (
    <TeamworkProvider run={run}>
      {isAudit ? (
        <Loaded query={manuscript}>{({ lines }) => <Room run={run} lines={lines} />}</Loaded>
      ) : (
        <Room run={run} lines={NO_LINES} />
      )}
    </TeamworkProvider>
  );
}

function Room({ run, lines }: { run: Run; lines: ManuscriptLine[] }) {
  useTitle(run.topic ?? run.document.title);
  const room = useRoomState(run, lines);
  const { claim, panel } = room;
  const sections = useMemo(() => sectionsOf(run, lines), [run, lines]);
  useKeys(
    {
      j: () => room.step(1),
      k: () => room.step(-1),
      x: () => claim && room.toggleTick(claim.id),
      l: () => room.showPanel(panel === "ledger" ? null : "ledger"),
      Escape: () => room.showPanel(null),
    },
    ["j", "k"],
  );

  // A panel that opens or closes reflows the report, which would carry the claim out of sight. This waits a frame,
  // since the shell scrolls to the top of a page that has just been opened, such as the version that an edit made.
  const selected = claim?.id;
  useEffect(() => {
    if (!selected) return;
    const frame = requestAnimationFrame(() => document.getElementById(selected)?.scrollIntoView({ block: "nearest" }));
    return () => cancelAnimationFrame(frame);
  }, [selected, panel]);

  return (
    <RoomContext value={room}>
      <div className="room" data-panel={panel ?? undefined}>
        <Contents sections={sections} />
        <div className="room-main">
          <Toolbar sections={sections} />
          {room.isFiltered && panel !== "ledger" && (
            <div className="room-filter">
              <Chip
                icon={ListFilter}
                name={`Filter: ${room.listed.length} of ${counted(run.claims.length, "claim")}`}
                onRemove={() => room.change(NO_FILTER)}
              />
            </div>
          )}
          <Report sections={sections} />
          <NewerVersion />
        </div>
        {panel && <Panel />}
      </div>
    </RoomContext>
  );
}
