import { ChevronLeft, ChevronRight, History } from "lucide-react";
import { Link, useLocation } from "wouter";
import type { ReportVersion } from "../../api/types";
import { dotted, moment } from "../../lib/format";
import { STATUSES, hasEnded } from "../../lib/vocabulary";
import { IconButton } from "../../ui/Button";
import { Menu, MenuItem } from "../../ui/Menu";
import { Notice } from "../../ui/Notice";
import { useRoom } from "../room";
import { useTeamwork } from "./teamwork";

function described({ by, change }: ReportVersion) {
  if (!change) return "As first written";
  return change.type === "edit" ? `${by} edited a sentence` : `${by} asked: “${change.instruction}”`;
}

/** Which version of its report this is, what it changed, and the way to the others. */
export function Versions() {
  const { run, claims, select } = useRoom();
  const versions = useTeamwork()?.versions ?? [];
  const [, navigate] = useLocation();
  const place = versions.findIndex((version) => version.run === run.id);
  const own = versions[place];
  if (!own || versions.length < 2) return null;
  const [before, after] = [versions[place - 1], versions[place + 1]];
  const open = (version?: ReportVersion) => version && navigate(`/runs/${version.run}`);
  const edited = own.change?.type === "edit" ? claims.get(own.change.claim) : undefined;
  const name = `Version ${place + 1} of ${versions.length}`;
  return (
    <div className="versions" role="group" aria-label="Versions">
      <IconButton icon={ChevronLeft} label="Previous version" disabled={!before} onClick={() => open(before)} />
      <Menu label={name} content={name} icon={History}>
        {versions.map((version, index) => (
          <MenuItem key={version.run} checked={version === own} onSelect={() => open(version)}>
            {index + 1}.{" "}
            {dotted(described(version), moment(version.at), version.status !== "completed" && STATUSES[version.status])}
          </MenuItem>
        ))}
      </Menu>
      <IconButton icon={ChevronRight} label="Next version" disabled={!after} onClick={() => open(after)} />
      <p className="hint" dir="auto">
        {dotted(described(own), moment(own.at))}{" "}
        {edited && (
          <button type="button" onClick={() => select(edited)}>
            Show the sentence
          </button>
        )}
      </p>
    </div>
  );
}

/** It stays in view, since a colleague may make a version while one is far down the page. */
export function NewerVersion() {
  const newer = useTeamwork()?.newer;
  return (
    <div className="newer-version" aria-live="polite">
      {newer && (
        <Notice>
          {hasEnded(newer.status) ? `There is a newer version, by ${newer.by}.` : `${newer.by} is having this revised.`}{" "}
          <Link href={`/runs/${newer.run}`}>{hasEnded(newer.status) ? "Open the newest" : "Watch the revision"}</Link>
        </Notice>
      )}
    </div>
  );
}
