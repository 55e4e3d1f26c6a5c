import "./watching.css";
import { Plus } from "lucide-react";
import { DialogButton } from "../ui/Editing";
import { Page } from "../ui/Page";
import { LinkTabs } from "../ui/Tabs";
import { Inbox } from "./Inbox";
import { ScheduleDialog, Schedules } from "./Schedules";
import { WatchDialog } from "./WatchDialog";
import { Watches } from "./Watches";

const PARTS = {
  inbox: { title: "Inbox", lead: "What has changed since your watches last looked.", Content: Inbox },
  watches: { title: "Watches", lead: "Topics, entities and claims to keep an eye on.", Content: Watches },
  schedules: { title: "Schedules", lead: "Questions that are researched again and again.", Content: Schedules },
};

export default function Watching({ part }: { part: keyof typeof PARTS }) {
  const { title, lead, Content } = PARTS[part];
  const [noun, Editor] = part === "schedules" ? ["schedule", ScheduleDialog] : ["watch", WatchDialog];
  return (
    <Page
      title={title}
      lead={lead}
      actions={
        <DialogButton
          kind={part === "inbox" ? "plain" : "primary"}
          icon={Plus}
          dialog={(close) => <Editor onClose={close} />}
        >
          New {noun}
        </DialogButton>
      }
    >
      <LinkTabs
        label="Watching"
        names={Object.fromEntries(Object.entries(PARTS).map(([part, { title }]) => [`/${part}`, title]))}
      />
      <Content />
    </Page>
  );
}
