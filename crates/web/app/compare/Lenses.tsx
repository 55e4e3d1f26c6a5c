// Two ways to read a pair of reports: whole with their differences marked, and the differences alone.

import { Equal } from "lucide-react";
import type { ReactNode } from "react";
import type { Claim, Diff, Run } from "../api/types";
import { Cited } from "../quotes/Cited";
import { type Statement, sourcesOf } from "../quotes/quote";
import { Address } from "../ui/Address";
import { Section } from "../ui/Page";
import { Empty } from "../ui/States";
import { RulingMark } from "../ui/Verdict";
import { Reworded } from "./Reworded";

interface Props {
  runs: readonly [Run, Run];
  diff: Diff;
}

type Side = ReturnType<typeof sideOf>;

/** Without a `diff`, nothing is marked. */
function sideOf(name: "A" | "B", run: Run, diff?: Diff) {
  const statementOf = (claim: Claim): Statement => ({
    ...claim,
    quotes: claim.citations.flatMap((citation) => {
      const source = run.sources.find(({ id }) => id === citation.source);
      return source ? { ...source, ...citation } : [];
    }),
  });
  const sources = sourcesOf(run.claims.map(statementOf));
  // By a claim's id, the other run's wording of it, which may take several claims.
  const others = new Map<string, string>();
  for (const { before, after } of diff?.changed ?? []) {
    const [own, other] = name === "A" ? [before, after] : [after, before];
    others.set(own.id, `${others.get(own.id) ?? ""} ${other.text}`);
  }
  return {
    name,
    run,
    own: (name === "A" ? diff?.dropped : diff?.added) ?? [],
    urls: (name === "A" ? diff?.sources_dropped : diff?.sources_added) ?? [],
    isChanged: (claim: Claim) => others.has(claim.id),
    show: (claim: Claim) => (
      <Cited statement={statementOf(claim)} sources={sources}>
        <Reworded text={claim.text} other={others.get(claim.id) ?? claim.text} />
      </Cited>
    ),
  };
}

const sidesOf = ({ runs: [a, b], diff }: Props) => [sideOf("A", a, diff), sideOf("B", b, diff)];

function Pair({ sides, children }: { sides: Side[]; children: (side: Side) => ReactNode }) {
  return (
    <div className="sides">
      {sides.map((side) => (
        <div key={side.name} className="side" role="group" aria-label={`Run ${side.name}`}>
          <p className="label">Run {side.name}</p>
          {children(side)}
        </div>
      ))}
    </div>
  );
}

export const Reports = (props: Props) => <Whole sides={sidesOf(props)} />;

/** The report of a run whose sibling has been deleted. */
export const LoneReport = ({ name, run }: { name: "A" | "B"; run: Run }) => <Whole sides={[sideOf(name, run)]} />;

function Whole({ sides }: { sides: Side[] }) {
  return (
    <Pair sides={sides}>
      {({ name, run, own, isChanged, show }) => {
        const placed = new Set(run.findings.flatMap(({ claims }) => claims));
        const rest = {
          id: "",
          heading: "Other claims",
          ruling: null,
          remark: null,
          claims: run.claims.map(({ id }) => id).filter((id) => !placed.has(id)),
        };
        if (run.findings.length + run.claims.length === 0) return <p className="muted">This run found nothing.</p>;
        return [...run.findings, ...(rest.claims.length > 0 ? [rest] : [])].map(
          ({ id, heading, ruling, remark, claims }) => (
            <section key={id} className="stack">
              <h3 dir="auto">{heading}</h3>
              {(ruling ?? remark) && (
                <p className="remark">
                  {ruling && <RulingMark ruling={ruling} />} {remark}
                </p>
              )}
              {run.claims
                .filter((claim) => claims.includes(claim.id))
                .map((claim) => {
                  const difference = own.some(({ id }) => id === claim.id)
                    ? `Only in ${name}`
                    : isChanged(claim) && "Differs";
                  return (
                    <p
                      key={claim.id}
                      className="serif compared"
                      dir="auto"
                      data-tone={difference ? (isChanged(claim) ? "warn" : "accent") : undefined}
                    >
                      {show(claim)}
                      {difference && (
                        <span className={`tag ${isChanged(claim) ? "warn" : "accent"}`}>{difference}</span>
                      )}
                    </p>
                  );
                })}
            </section>
          ),
        );
      }}
    </Pair>
  );
}

export function Differences(props: Props) {
  const { changed, rulings } = props.diff;
  const sides = sidesOf(props);
  const [hasOwn, hasUrls] = [sides.some(({ own }) => own.length > 0), sides.some(({ urls }) => urls.length > 0)];
  const sentence = (side: Side, claim: Claim) => (
    <p key={claim.id} className="serif" dir="auto">
      {side.show(claim)}
    </p>
  );
  if (changed.length + rulings.length === 0 && !hasOwn && !hasUrls)
    return <Empty icon={Equal} title="They make the same claims from the same sources" />;
  return (
    <div className="differences">
      {rulings.length > 0 && (
        <Section title="Ruled differently">
          {rulings.map(({ statement, before, after }) => (
            <Pair key={statement} sides={sides}>
              {({ name }) => (
                <p className="serif">
                  {statement} <RulingMark ruling={name === "A" ? before : after} />
                </p>
              )}
            </Pair>
          ))}
        </Section>
      )}
      {changed.length > 0 && (
        <Section title="Worded or judged differently">
          {changed.map(({ before, after }, index) => (
            <Pair key={index} sides={sides}>
              {(side) => sentence(side, side.name === "A" ? before : after)}
            </Pair>
          ))}
        </Section>
      )}
      {hasOwn && (
        <Section title="Claims that only one makes">
          <Pair sides={sides}>
            {(side) =>
              side.own.length > 0 ? side.own.map((claim) => sentence(side, claim)) : <p className="muted">None</p>
            }
          </Pair>
        </Section>
      )}
      {hasUrls && (
        <Section title="Sources that only one cites">
          <Pair sides={sides}>
            {({ urls, run }) =>
              urls.length === 0 ? (
                <p className="muted">None</p>
              ) : (
                urls.map((url) => (
                  <Address key={url} url={url}>
                    {run.sources.find((source) => source.url === url && source.title)?.title ?? url}
                  </Address>
                ))
              )
            }
          </Pair>
        </Section>
      )}
    </div>
  );
}
