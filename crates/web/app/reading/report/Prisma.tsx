import type { Review } from "../../api/types";
import { number } from "../../lib/format";

type Count = [label: string, count: number];

interface Stage {
  phase?: string;
  /** A total, and then its parts. */
  reached: Count[];
  dropped?: Count[];
}

/** The flow of records through a systematic review. */
export function Prisma({ review }: { review: Review }) {
  return (
    <ol className="prisma">
      {stagesOf(review).map(({ phase, reached, dropped }, index) => (
        <li key={index}>
          <span className="label">{phase}</span>
          <Box className="reached" counts={reached} />
          {dropped && <Box className="dropped" counts={dropped} />}
        </li>
      ))}
    </ol>
  );
}

function Box({ className, counts }: { className: string; counts: Count[] }) {
  return (
    <dl className={className}>
      {counts.map(([label, count]) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>{number(count)}</dd>
        </div>
      ))}
    </dl>
  );
}

function stagesOf({ flow, searches, records }: Review): Stage[] {
  const imported = searches.filter(({ query }) => query === null).reduce((sum, search) => sum + search.records, 0);
  const automated = records.filter(
    ({ fate, decided_by }) => fate === "excluded_on_abstract" && decided_by !== "person",
  ).length;
  const reasons = new Map<string, number>();
  for (const { reason } of records.filter(({ fate }) => fate === "excluded_on_full_text")) {
    const common = reason.startsWith("Another report") ? "Another report of a study" : reason;
    reasons.set(common, (reasons.get(common) ?? 0) + 1);
  }
  return [
    {
      phase: "Identification",
      reached: [
        ["Records identified", flow.identified],
        ["by searches", flow.identified - imported],
        ["from imported files", imported],
      ],
      dropped: [
        ["Removed before screening", flow.duplicates + flow.beyond_limit],
        ["duplicates", flow.duplicates],
        ["ranked past the limit", flow.beyond_limit],
      ],
    },
    {
      phase: "Screening",
      reached: [["Records screened", flow.screened]],
      dropped: [
        ["Records excluded", flow.excluded_on_abstract],
        ["by automation", automated],
      ],
    },
    { reached: [["Reports sought", flow.sought]], dropped: [["Reports not retrieved", flow.not_retrieved]] },
    {
      reached: [["Reports assessed", flow.assessed]],
      dropped: [["Reports excluded", flow.excluded_on_full_text], ...reasons],
    },
    { phase: "Included", reached: [["Studies included", flow.included]] },
  ];
}
