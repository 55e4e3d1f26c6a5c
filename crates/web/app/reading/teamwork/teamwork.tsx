// What people have done to a report since it was written: its versions and its comments.
//
// This has a context of its own, so that the sentences of a long report are not all drawn again when it arrives or
// changes. Where there is none, a report shows no way to change it.

import "./teamwork.css";
import { useQuery } from "@tanstack/react-query";
import { type ReactNode, createContext, use, useMemo } from "react";
import type { ClaimComment, ReportVersion, Run } from "../../api/types";
import { useMayEdit } from "../../lib/session";
import { commentsQuery, versionsQuery } from "../queries";

interface Teamwork {
  /** Oldest first. It is empty until it has been read. */
  versions: ReportVersion[];
  /** The newest version, if the report is not that one. */
  newer: ReportVersion | undefined;
  comments: ClaimComment[];
  mayComment: boolean;
  /** Whether this person can edit the report's sentences and have its sections revised. */
  mayChange: boolean;
}

const TeamworkContext = createContext<Teamwork | null>(null);

export const useTeamwork = () => use(TeamworkContext);

/** An audited report is someone else's, and the rulings of a fact-check or a review follow from its searches. */
const canBeReworded = ({ writer, claims, dials }: Run) =>
  writer !== "audited" && claims.length > 0 && !["fact-check", "review"].includes(dials.format);

export function TeamworkProvider({ run, children }: { run: Run; children: ReactNode }) {
  const listed = useQuery(versionsQuery(run.id)).data;
  const comments = useQuery(commentsQuery(run.id)).data?.comments;
  const mayEdit = useMayEdit();
  const teamwork = useMemo(() => {
    const versions = listed?.versions ?? [];
    const newer = versions.find((version) => version.run === listed?.newest && version.run !== run.id);
    const mayChange = mayEdit && canBeReworded(run) && !newer;
    return { versions, newer, comments: comments ?? [], mayComment: mayEdit, mayChange };
  }, [run, listed, comments, mayEdit]);
  return <TeamworkContext value={teamwork}>{children}</TeamworkContext>;
}
