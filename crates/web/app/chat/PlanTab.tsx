import { FolderPlus } from "lucide-react";
import { useAction } from "../lib/action";
import { leaveFor, useSession } from "../lib/session";
import { FormDialog } from "../ui/Dialog";
import { DialogButton } from "../ui/Editing";
import { Checkbox, Input, type Values } from "../ui/Form";
import { Empty } from "../ui/States";
import { Plan } from "../workspace/Plan";
import { useChat } from "./context";
import { promoteChat, updateChat } from "./queries";
import { chatPath } from "./view";

/** A chat in a person's first workspace is a loose one, and gains a plan by becoming a workspace. */
export function PlanTab() {
  const { workspace, workspaces } = useSession();
  const { conversation, open, begin } = useChat();
  const noting = useAction(async (planned: string) => updateChat(await begin(), { planned }));
  if (workspace !== workspaces[0]) return <Plan />;

  const promote = async (value: Values) => {
    const chat = await begin();
    const body = {
      name: value("name"),
      open: open ? [open.target] : [],
      ...(value("library") && { with_library: true }),
    };
    const { id } = await promoteChat(chat, body);
    await leaveFor(id, chatPath(chat, "plan"));
  };
  const save = (kind: "primary" | "plain") => (
    <DialogButton
      kind={kind}
      icon={FolderPlus}
      dialog={(close) => (
        <FormDialog title="Save as workspace" submit="Save" onClose={close} onSubmit={promote}>
          <Input
            label="Name"
            name="name"
            required
            defaultValue={conversation?.title.slice(0, 60)}
            hint="The conversation moves there, with what was planned in it unless this workspace has other members. What it has open, pinned or cited stays where it is, and comes by alias."
          />
          {workspace?.role === "owner" && <Checkbox name="library" label="Bring the whole library by alias too" />}
        </FormDialog>
      )}
    >
      Save as workspace
    </DialogButton>
  );
  return (
    <Plan
      actions={save("plain")}
      onMade={noting.mutate}
      empty={
        <div className="invitation">
          <Empty icon={FolderPlus} title="Is this becoming a project?">
            A workspace gives this conversation tasks, milestones, notes and sources of its own.
          </Empty>
          {save("primary")}
        </div>
      }
    />
  );
}
