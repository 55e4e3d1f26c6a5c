// Screenings that a browser holds from before decisions were stored on the server. Each becomes a review, once.

import { Download } from "lucide-react";
import { useEffect } from "react";
import type { Upload } from "../api/upload";
import { useChange } from "../lib/action";
import { downloadText } from "../lib/download";
import { useSession } from "../lib/session";
import { useStored } from "../lib/stored";
import { announce } from "../lib/toasts";
import { Button } from "../ui/Button";
import { ErrorText, Notice } from "../ui/Notice";
import { RemoveButton } from "../ui/RemoveButton";
import { createReview } from "./queries";

interface Held {
  id: string;
  question: string;
  criteria: string;
  records: Upload;
  decisions: { id: string; included: boolean }[];
}

const underWay = new Set<string>();

export function Handover() {
  const { user, workspace } = useSession();
  const [all, setAll] = useStored<Held[]>(`screenings:${user.id}:${workspace?.id ?? ""}`, []);
  const forget = (id: string) => setAll((now) => now.filter((other) => other.id !== id));
  return all.map((held) => <Moving key={held.id} held={held} onDone={() => forget(held.id)} />);
}

function Moving({ held: { id, question, criteria, records, decisions }, onDone }: { held: Held; onDone: () => void }) {
  const { mutate, error } = useChange(async () => {
    const decided = decisions.map(({ id, included }): [string, boolean] => [id, included]);
    underWay.add(id);
    await createReview({ question, criteria, records: [records.file], decided }).finally(() => underWay.delete(id));
    announce(`“${question}” has moved from this browser to the server.`);
    onDone();
  });
  useEffect(() => {
    const timer = setTimeout(() => underWay.has(id) || mutate());
    return () => clearTimeout(timer);
  }, [id, mutate]);
  if (!error) return null;
  const save = () => downloadText(decisions.map((one) => `${JSON.stringify(one)}\n`).join(""), "decisions.jsonl");
  return (
    <Notice tone="warn">
      <p>This browser holds decisions on “{question}”, which could not be moved to the server.</p>
      <ErrorText error={error} />
      <div className="row">
        <Button icon={Download} onClick={save}>
          Save decisions
        </Button>
        <RemoveButton verb="Discard" subject={`“${question}”`} onConfirm={onDone}>
          Its decisions are lost, unless you have saved them.
        </RemoveButton>
      </div>
    </Notice>
  );
}
