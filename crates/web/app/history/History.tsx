import { useQuery } from "@tanstack/react-query";
import { History as HistoryIcon } from "lucide-react";
import { Link } from "wouter";
import type { RunFilter, Status } from "../api/types";
import { useDebounced, useQueryString } from "../lib/hooks";
import { STOPPED, UNDER_WAY, WAITING } from "../lib/vocabulary";
import { Input, Segments, Select } from "../ui/Form";
import { Page } from "../ui/Page";
import { Empty, Loaded, More } from "../ui/States";
import { methodsQuery, useHistory } from "./queries";
import { RunList } from "./RunList";
import { RunMenu } from "./RunMenu";

const GROUPS: Record<string, Status[]> = {
  running: UNDER_WAY,
  waiting: WAITING,
  completed: ["completed"],
  stopped: STOPPED,
};
const GROUP_NAMES = {
  "": "Any",
  running: "Running",
  waiting: "Waiting for you",
  completed: "Completed",
  stopped: "Failed or cancelled",
};

export default function History() {
  const [parameters, change] = useQueryString();
  const value = (name: string) => parameters.get(name) ?? "";
  const bind = (name: string) => ({
    value: value(name),
    onChange: ({ target }: { target: { value: string } }) => change({ [name]: target.value }),
  });
  const filter: RunFilter = {
    text: useDebounced(value("text").trim()) || undefined,
    tag: useDebounced(value("tag").trim()) || undefined,
    method: value("method") || undefined,
    status: GROUPS[value("status")],
    archived: parameters.has("archived"),
  };
  const searchesArchive = !filter.archived && (filter.text ?? filter.tag) !== undefined;
  const list = useHistory({ ...filter, with_archived: searchesArchive });
  const methods = Object.fromEntries(useQuery(methodsQuery).data?.methods.map(({ id, name }) => [id, name]) ?? []);

  return (
    <Page
      title="History"
      actions={
        <Segments
          label="Current or archived"
          choices={{ current: "Current", archived: "Archived" }}
          value={filter.archived ? "archived" : "current"}
          onChange={(choice) => change({ archived: choice === "archived" ? "yes" : null })}
        />
      }
    >
      <div className="filters">
        <Input label="Words" type="search" placeholder="In a question or claim" {...bind("text")} />
        <Select label="Methodology" choices={{ "": "Any", ...methods, audit: "Audit" }} {...bind("method")} />
        <Select label="Status" choices={GROUP_NAMES} {...bind("status")} />
        <Input label="Tag" type="search" {...bind("tag")} />
      </div>
      {searchesArchive && <p className="hint">A search takes in the archived runs too.</p>}
      <Loaded query={list}>
        {(runs) =>
          runs.length > 0 ? (
            <RunList runs={runs} menu={(run) => <RunMenu run={run} />} />
          ) : Object.values(filter).some(Boolean) ? (
            <Empty icon={HistoryIcon} title="No run matches">
              <Link href="/runs">Show all runs</Link>
            </Empty>
          ) : (
            <Empty icon={HistoryIcon} title="No runs yet">
              <Link href="/">Ask your first question</Link>
            </Empty>
          )
        }
      </Loaded>
      <More query={list} />
    </Page>
  );
}
