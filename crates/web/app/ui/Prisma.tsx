import type { FlowStage } from "../api/types";
import { capitalised, number } from "../lib/format";

/** The flow of records through a systematic review. */
export function Prisma({
  stages,
  translated,
}: {
  stages: FlowStage[];
  translated?: (key: string) => string | undefined;
}) {
  return (
    <ol className="prisma">
      {stages.map(({ phase, reached, dropped }, index) => (
        <li key={index}>
          <span className="label">
            {phase !== stages[index - 1]?.phase && (translated?.(`phase.${phase}`) ?? capitalised(phase))}
          </span>
          <Box className="reached" counts={reached} />
          {dropped.length > 0 && <Box className="dropped" counts={dropped} />}
        </li>
      ))}
    </ol>
  );
}

function Box({ className, counts }: { className: string; counts: FlowStage["reached"] }) {
  return (
    <dl className={className}>
      {counts.map(({ label, count, is_part }, index) => (
        <div key={index} className={is_part ? undefined : "total"}>
          <dt>{label}</dt>
          <dd>{number(count)}</dd>
        </div>
      ))}
    </dl>
  );
}
