import { useQuery } from "@tanstack/react-query";
import { Radar } from "lucide-react";
import { useState } from "react";
import type { Watch } from "../api/types";
import { toggled } from "../lib/lists";
import { announce } from "../lib/toasts";
import { keysOf } from "../lib/vocabulary";
import { FormDialog } from "../ui/Dialog";
import type { Edit } from "../ui/Editing";
import { Checkbox, Input, Select, type Values } from "../ui/Form";
import { EditDialog } from "../ui/Revising";
import { Loaded } from "../ui/States";
import { CadenceFields, shownTiming, timingOf } from "./CadenceFields";
import { createWatch, integrationsQuery, readWatches, updateWatch } from "./queries";

export const NEWS = {
  library: "New in the library",
  results: "New search results",
  changes: "Changed sources",
  retractions: "Retractions",
  knowledge: "New claims and entities",
};

const FOLLOW_UPS = { none: "Nothing", task: "A task", research: "Research" };

/** The edit that starts a watch on an entity or a claim. */
export const watching = (subject: Watch["subject"], title: string): Edit => ({
  name: "Watch",
  icon: Radar,
  dialog: (close) => <WatchDialog about={{ subject, title }} onClose={close} />,
});

interface Props {
  watch?: Watch;
  /** Without it or a watch, the dialog asks for a topic. */
  about?: Pick<Watch, "subject" | "title">;
  onClose: () => void;
}

export function WatchDialog({ watch, about = watch, onClose }: Props) {
  const integrations = useQuery(integrationsQuery);
  // An entity or a claim may come from private documents, so searching for it online is a choice to be made.
  const [looksFor, setLooksFor] = useState(
    watch?.looks_for ?? keysOf(NEWS).filter((news) => !about || news !== "results"),
  );
  const watchOf = (value: Values) => ({
    ...timingOf(value),
    query: value("query"),
    looks_for: looksFor.toSorted(),
    follow_up: value("follow_up") as Watch["follow_up"],
    webhook: value("webhook"),
  });
  const fields = (watch?: Watch) => (
    <>
      {about ? (
        <>
          <p className="serif" dir="auto">
            {about.title}
          </p>
          <Input label="Search for" name="query" placeholder="Its key words" defaultValue={watch?.query} />
        </>
      ) : (
        <Input label="Topic" name="topic" required />
      )}
      <fieldset className="field">
        <legend>Look for</legend>
        <div className="row">
          {keysOf(NEWS).map((news) => (
            <Checkbox
              key={news}
              label={NEWS[news]}
              checked={looksFor.includes(news)}
              onChange={() => setLooksFor(toggled(looksFor, news))}
            />
          ))}
        </div>
        {looksFor.includes("results") && (
          <p className="hint">For new results, its words are sent to search providers.</p>
        )}
      </fieldset>
      <CadenceFields cron={watch?.cron} time_zone={watch?.time_zone} />
      <div className="pair">
        <Select
          label="Each hit proposes"
          name="follow_up"
          choices={FOLLOW_UPS}
          defaultValue={watch?.follow_up}
          hint="A proposal waits for your approval."
        />
        <Loaded query={integrations}>
          {({ webhooks }) =>
            webhooks.length > 0 && (
              <Select
                label="Webhook"
                name="webhook"
                choices={{ "": "None", ...Object.fromEntries(webhooks.map((name) => [name, name])) }}
                defaultValue={watch?.webhook ?? ""}
              />
            )
          }
        </Loaded>
      </div>
    </>
  );
  if (watch)
    return (
      <EditDialog
        title="Edit the watch"
        thing={watch}
        fieldsOf={(now) => ({
          ...shownTiming(now),
          query: now.query,
          looks_for: now.looks_for.toSorted(),
          follow_up: now.follow_up,
          webhook: now.webhook ?? "",
        })}
        typed={watchOf}
        labels={{ query: "Search for", looks_for: "Look for", cron: "Repeat", follow_up: "Each hit proposes" }}
        read={async () => (await readWatches()).watches.find(({ id }) => id === watch.id)}
        save={(body) => updateWatch(watch.id, body)}
        onClose={onClose}
      >
        {fields}
      </EditDialog>
    );
  const add = async (value: Values) => {
    const { query, webhook, ...rest } = watchOf(value);
    const subject = about?.subject ?? { kind: "topic", text: value("topic") };
    await createWatch({ ...rest, subject, query: query || null, webhook: webhook || null });
    announce("Watching. What is new will reach your inbox.");
  };
  return (
    <FormDialog title="New watch" submit="Watch" onClose={onClose} onSubmit={add}>
      {fields()}
    </FormDialog>
  );
}
