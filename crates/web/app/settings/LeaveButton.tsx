import { LogOut } from "lucide-react";
import { useState } from "react";
import { leaveFor } from "../lib/session";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { leaveWorkspace } from "../workspace/queries";

export function LeaveButton({ id, name }: { id: string; name: string }) {
  const [isAsking, setAsking] = useState(false);
  const leave = async () => {
    await leaveWorkspace(id);
    await leaveFor("");
  };
  return (
    <>
      <Button icon={LogOut} onClick={() => setAsking(true)}>
        Leave…
      </Button>
      {isAsking && (
        <FormDialog
          title={`Leave ${name}?`}
          submit="Leave"
          kind="danger"
          onClose={() => setAsking(false)}
          onSubmit={leave}
        >
          <p>
            What you made there stays, and your schedules and watches are paused. Only one of its owners can let you
            back in.
          </p>
        </FormDialog>
      )}
    </>
  );
}
