import type { Finding } from "../../api/types";
import { RulingMark } from "../../ui/Verdict";
import { runningOn } from "../citations";
import { useRoom } from "../room";
import { Matrix, Timeline } from "./Figures";
import { Sentences } from "./Sentence";

export function FindingBody({ finding, isFirst }: { finding: Finding; isFirst: boolean }) {
  const { heading, ruling, remark, table } = finding;
  const isTimeline = heading === "Timeline" && table?.columns.length === 2;
  return (
    <>
      {(ruling ?? remark) && (
        <p className="remark">
          {ruling && <RulingMark ruling={ruling} />} {remark}
        </p>
      )}
      {!table ? (
        <Prose ids={finding.claims} isFirst={isFirst} />
      ) : isTimeline ? (
        <Timeline table={table} />
      ) : (
        <Matrix label={heading} table={table} />
      )}
    </>
  );
}

function Prose({ ids, isFirst }: { ids: string[]; isFirst: boolean }) {
  const { claims } = useRoom();
  const own = ids.flatMap((id) => claims.get(id) ?? []);
  if (!own.every((claim) => claim.verbatim))
    return (
      <p className="prose" dir="auto">
        <Sentences ids={ids} />
      </p>
    );
  const groups = runningOn(own).map((group) => group.map(({ id }) => id));
  if (isFirst || groups.length === 0)
    return groups.map((group) => (
      <p key={group[0]} className="prose" dir="auto">
        <Sentences ids={group} />
      </p>
    ));
  return (
    <ul className="prose points">
      {groups.map((group) => (
        <li key={group[0]} dir="auto">
          <Sentences ids={group} />
        </li>
      ))}
    </ul>
  );
}
