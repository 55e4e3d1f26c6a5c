import { useQuery } from "@tanstack/react-query";
import { CloudOff, Hourglass } from "lucide-react";
import { useLocation } from "wouter";
import { runsQuery } from "../api/queries";
import { StatusMark } from "../history/StatusMark";
import { UNDER_WAY, WAITING, isUnderWay } from "../lib/vocabulary";
import { Menu, MenuItem } from "../ui/Menu";

/** The runs that are under way or wait for a person. */
export function Jobs() {
  const [, navigate] = useLocation();
  const { data, error } = useQuery(runsQuery({ status: [...UNDER_WAY, ...WAITING] }));
  if (error) return <span className="status" data-tone="bad" role="status" title={error.message}><CloudOff /> No connection</span>;
  if (!data?.runs.length) return null;
  const running = data.runs.filter((run) => isUnderWay(run.status)).length;
  const words = running ? `${running} running` : `${data.runs.length} waiting`;
  return (
    <Menu label={`Jobs: ${words}`} className="jobs" icon={running ? undefined : Hourglass} content={<>{running > 0 && <span className="spinner" />}{words}</>}>
      {data.runs.map((run) => (
        <MenuItem key={run.id} onSelect={() => navigate(`/runs/${run.id}`)}>
          <span className="clip">{run.topic ?? run.question}</span>
          <StatusMark run={run} />
        </MenuItem>
      ))}
    </Menu>
  );
}
