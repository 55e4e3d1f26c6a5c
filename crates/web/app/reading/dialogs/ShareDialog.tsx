import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { QuotedDocument, Run } from "../../api/types";
import { counted, moment } from "../../lib/format";
import { useSession } from "../../lib/session";
import { Dialog } from "../../ui/Dialog";
import { Checkbox, Form, Input } from "../../ui/Form";
import { Notice } from "../../ui/Notice";
import { RemoveButton } from "../../ui/RemoveButton";
import { Loaded } from "../../ui/States";
import { createShare, revokeShare, sharesQuery } from "../queries";

export function ShareDialog({ run, onClose }: { run: Run; onClose: () => void }) {
  const query = useQuery(sharesQuery(run.id));
  const { is_local } = useSession();
  const [issued, setIssued] = useState<{ id: string; address: string }>();
  const create = async (documents: QuotedDocument[]) => {
    const { id, url, path } = await createShare(run.id, { agreed_to: documents.map((document) => document.id) });
    setIssued({ id, address: url ?? location.origin + path });
  };
  const revoke = async (id: string) => {
    await revokeShare(run.id, id);
    if (id === issued?.id) setIssued(undefined);
  };
  return (
    <Dialog title="Share" onClose={onClose}>
      <p>
        Anyone who has a link can read this report and its quotes, with no account. They see nothing else: no searches,
        warnings, comments or stored sources. A link stays on the version that it was made for.
      </p>
      {is_local && (
        <Notice>
          This server has no accounts, so it answers only you. Others can open a link once it has accounts and they can
          reach it. Until then, send them an export.
        </Notice>
      )}
      <Loaded query={query}>
        {({ shares, private_documents: documents }) => (
          <>
            {issued ? (
              <Input
                label="The link"
                hint="Copy it now. It is not shown again."
                readOnly
                autoFocus
                value={issued.address}
                onFocus={({ target }) => target.select()}
              />
            ) : (
              <Form submit="Create a link" onSubmit={() => create(documents)}>
                {documents.length > 0 && <Consent documents={documents} />}
              </Form>
            )}
            {shares.length > 0 && (
              <ul className="list dense" aria-label="Links">
                {shares.map(({ id, owner, created_at }) => (
                  <li key={id} className="item">
                    <p className="grow">
                      <span className="strong">{moment(created_at)}</span> <span className="hint">by {owner}</span>
                    </p>
                    <RemoveButton
                      verb="Revoke"
                      subject={`the link of ${moment(created_at)}`}
                      onConfirm={() => revoke(id)}
                    >
                      It stops working at once, for everyone who has it.
                    </RemoveButton>
                  </li>
                ))}
              </ul>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

function Consent({ documents }: { documents: QuotedDocument[] }) {
  return (
    <>
      <Notice tone="warn">
        <p className="strong">This report quotes {counted(documents.length, "private document")}.</p>
        <ul aria-label="Private documents">
          {documents.map(({ id, title, quotes }) => (
            <li key={id}>
              <bdi>{title}</bdi> ({quotes === null ? "all of it" : counted(quotes, "quote")})
            </li>
          ))}
        </ul>
      </Notice>
      <Checkbox label="Anyone with the link may read these titles and quotes" required />
    </>
  );
}
