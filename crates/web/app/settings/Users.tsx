import { useQuery } from "@tanstack/react-query";
import { Ellipsis, Plus } from "lucide-react";
import { useState } from "react";
import type { Account, AccountChanges } from "../api/types";
import { useAction } from "../lib/action";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Checkbox, Input, type Values } from "../ui/Form";
import { Menu, MenuItem } from "../ui/Menu";
import { Section } from "../ui/Page";
import { EditDialog } from "../ui/Revising";
import { Loaded } from "../ui/States";
import { createUser, readUser, updateUser, usersQuery } from "./queries";
import { spending } from "./spending";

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
  const query = useQuery(usersQuery);
  const [isAdding, setAdding] = useState(false);
  const add = (value: Values) =>
    createUser({ name: value("name"), password: value("password"), is_admin: value("admin") !== "" });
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

/** An empty field is no cap, and one that was not changed is left out. */
const cap = (typed?: string) => (typed === undefined ? undefined : typed === "" ? null : Number(typed));

function UserRow({ user }: { user: Account }) {
  const { id, name, is_admin, is_disabled, has_password, may_research } = user;
  const [isResetting, setResetting] = useState(false);
  const [isCapping, setCapping] = useState(false);
  const update = (body: AccountChanges) => updateUser(id, body);
  const change = useAction(update);
  return (
    <li className="item">
      <div className="grow">
        <p className="strong">{name}</p>
        <p className="hint">{spending(user)}</p>
      </div>
      {!may_research && <span className="tag">No research</span>}
      {is_admin && <span className="tag accent">Administrator</span>}
      {!has_password && <span className="tag">No password</span>}
      {is_disabled && <span className="tag bad">Disabled</span>}
      <Menu label={`More for ${name}`} icon={Ellipsis}>
        <MenuItem onSelect={() => setResetting(true)}>Set a password…</MenuItem>
        <MenuItem onSelect={() => setCapping(true)}>Set monthly caps…</MenuItem>
        <MenuItem onSelect={() => change.mutate({ may_research: !may_research })}>
          {may_research ? "Forbid research" : "Allow research"}
        </MenuItem>
        <MenuItem onSelect={() => change.mutate({ is_admin: !is_admin })}>
          {is_admin ? "Make an ordinary user" : "Make an administrator"}
        </MenuItem>
        <MenuItem onSelect={() => change.mutate({ is_disabled: !is_disabled })}>
          {is_disabled ? "Enable" : "Disable"}
        </MenuItem>
      </Menu>
      {isCapping && (
        <EditDialog
          title={`Monthly caps for ${name}`}
          onClose={() => setCapping(false)}
          thing={user}
          fieldsOf={(account) => ({
            tokens: String(account.monthly_tokens ?? ""),
            money: String(account.monthly_money ?? ""),
          })}
          typed={(value) => ({ tokens: value("tokens"), money: value("money") })}
          read={() => readUser(id)}
          save={({ tokens, money, revision }) =>
            update({ monthly_tokens: cap(tokens), monthly_money: cap(money), revision })
          }
        >
          {({ monthly_tokens, monthly_money }) => (
            <>
              <p className="muted">Every use of a model counts, from the first of each month.</p>
              <Input
                label="Tokens"
                name="tokens"
                type="number"
                min={0}
                placeholder="No cap"
                defaultValue={monthly_tokens ?? ""}
              />
              <Input
                label="Money"
                name="money"
                type="number"
                min={0}
                step="any"
                placeholder="No cap"
                defaultValue={monthly_money ?? ""}
                hint="With this cap, a hosted model can be used only once its prices are set."
              />
            </>
          )}
        </EditDialog>
      )}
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
