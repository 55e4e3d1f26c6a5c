import { useQuery } from "@tanstack/react-query";
import { Ellipsis, Plus } from "lucide-react";
import { useState } from "react";
import { useAction } from "../api/action";
import { api, ok } from "../api/client";
import type { User } from "../api/types";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Checkbox, Input, type Values } from "../ui/Form";
import { Menu, MenuItem } from "../ui/Menu";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/States";

const password = (
  <Input
    label="Password"
    name="password"
    type="password"
    required
    minLength={10}
    autoComplete="new-password"
    hint="At least 10 characters."
  />
);

export function Users() {
  const query = useQuery({ queryKey: ["users"], queryFn: () => ok(api.GET("/api/users")) });
  const [isAdding, setAdding] = useState(false);
  const add = (value: Values) =>
    ok(
      api.POST("/api/users", {
        body: { name: value("name"), password: value("password"), is_admin: value("admin") !== "" },
      }),
    );
  return (
    <Section
      title="Users"
      lead="A user is disabled and never deleted, so that the log keeps its meaning."
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add a user
        </Button>
      }
    >
      <Loaded query={query}>
        {({ users }) => (
          <ul className="list dense">
            {users.map((user) => (
              <UserRow key={user.id} user={user} />
            ))}
          </ul>
        )}
      </Loaded>
      {isAdding && (
        <FormDialog title="Add a user" submit="Add" onClose={() => setAdding(false)} onSubmit={add}>
          <Input label="Name" name="name" required autoCapitalize="none" />
          {password}
          <Checkbox label="An administrator" name="admin" />
        </FormDialog>
      )}
    </Section>
  );
}

function UserRow({ user: { id, name, is_admin, is_disabled, has_password } }: { user: User }) {
  const [isResetting, setResetting] = useState(false);
  const update = (body: { password?: string; is_admin?: boolean; is_disabled?: boolean }) =>
    ok(api.PATCH("/api/users/{user}", { params: { path: { user: id } }, body }));
  const change = useAction(update);
  return (
    <li className="item">
      <span className="grow strong">{name}</span>
      {is_admin && <span className="tag accent">Administrator</span>}
      {!has_password && <span className="tag">No password</span>}
      {is_disabled && <span className="tag bad">Disabled</span>}
      <Menu label={`More for ${name}`} icon={Ellipsis}>
        <MenuItem onSelect={() => setResetting(true)}>Set a password…</MenuItem>
        <MenuItem onSelect={() => change.mutate({ is_admin: !is_admin })}>
          {is_admin ? "Make an ordinary user" : "Make an administrator"}
        </MenuItem>
        <MenuItem onSelect={() => change.mutate({ is_disabled: !is_disabled })}>
          {is_disabled ? "Enable" : "Disable"}
        </MenuItem>
      </Menu>
      {isResetting && (
        <FormDialog
          title={`A password for ${name}`}
          submit="Set it"
          onClose={() => setResetting(false)}
          onSubmit={(value) => update({ password: value("password") })}
        >
          {password}
        </FormDialog>
      )}
    </li>
  );
}
