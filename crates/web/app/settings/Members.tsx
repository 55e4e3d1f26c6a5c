import { useQuery } from "@tanstack/react-query";
import type { Role } from "../api/types";
import { useAction } from "../lib/action";
import { useSession } from "../lib/session";
import { Form, Input, Options, Select } from "../ui/Form";
import { Section } from "../ui/Page";
import { RemoveButton } from "../ui/RemoveButton";
import { EditForm } from "../ui/Revising";
import { Loaded } from "../ui/States";
import { createWorkspace } from "../workspace/queries";
import { renaming } from "../workspace/renaming";
import { LeaveButton } from "./LeaveButton";
import { addMember, membersQuery, removeMember, setRole } from "./queries";

const ROLES: Record<Role, string> = { viewer: "Viewer", editor: "Editor", owner: "Owner" };

export function Members() {
  const { user, workspace, switchTo } = useSession();
  const members = useQuery(membersQuery);
  const change = useAction(setRole);
  const isOwner = workspace?.role === "owner";
  // A workspace always has an owner.
  const mayLeave = members.data?.members.some(({ id, role }) => role === "owner" && id !== user.id);
  return (
    <>
      <Section
        title={workspace?.name ?? "Workspace"}
        lead="Runs, the library and tasks belong to a workspace, and its members share them."
        actions={workspace && mayLeave && <LeaveButton {...workspace} />}
      >
        {isOwner && <EditForm inline submit="Rename" {...renaming(workspace)} />}
      </Section>
      <Section
        title="Members"
        lead="A viewer reads and exports. An editor also researches. An owner also chooses the members."
      >
        <Loaded query={members}>
          {({ members, revision }) => (
            <ul className="list dense">
              {members.map(({ id, name, role }) => (
                <li key={id} className="item">
                  <span className="grow strong">{name}</span>
                  <select
                    aria-label={`Role of ${name}`}
                    className="fit"
                    disabled={!isOwner}
                    value={role}
                    onChange={({ target }) => change.mutate({ user: id, role: target.value as Role, revision })}
                  >
                    <Options choices={ROLES} />
                  </select>
                  {isOwner && id !== user.id && (
                    <RemoveButton verb="Remove" subject={name} onConfirm={() => removeMember(id, revision)}>
                      They lose sight of this workspace. What they made stays, and their schedules and watches are
                      paused.
                    </RemoveButton>
                  )}
                </li>
              ))}
            </ul>
          )}
        </Loaded>
        {isOwner && (
          <Form
            inline
            resets
            submit="Add the member"
            kind="plain"
            onSubmit={(value) => addMember(value("user"), value("role") as Role)}
          >
            <Input label="User" name="user" required />
            <Select label="Role" name="role" choices={ROLES} defaultValue="editor" />
          </Form>
        )}
      </Section>
      <Section title="Another workspace">
        <Form
          inline
          submit="Create and open"
          kind="plain"
          onSubmit={(value) => createWorkspace(value("name")).then(({ id }) => switchTo(id))}
        >
          <Input label="Its name" name="name" required />
        </Form>
      </Section>
    </>
  );
}
