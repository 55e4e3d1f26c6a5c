import { useQuery } from "@tanstack/react-query";
import { Ellipsis, Plus } from "lucide-react";
import { useState } from "react";
import type { Account, AccountChanges } from "../api/types";
import { useAction } from "../lib/action";
import { dotted } from "../lib/format";
import { useSession } from "../lib/session";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Checkbox, Input, type Values } from "../ui/Form";
import { Menu, MenuItem } from "../ui/Menu";
import { Section } from "../ui/Page";
import { EditDialog } from "../ui/Revising";
import { Loaded } from "../ui/States";
import { createUser, loginOptionsQuery, readUser, updateUser, usersQuery } from "./queries";
import { spending } from "./spending";

function PasswordField({ isOptional = false }: { isOptional?: boolean }) {
  return (
    <Input
      label="Password"
      name="password"
      type="password"
      required={!isOptional}
      minLength={10}
      autoComplete="new-password"
      hint={`At least 10 characters.${isOptional ? " With an email address, it may be left empty." : ""}`}
    />
  );
}

function EmailField({ email }: { email?: string | null }) {
  return (
    <Input
      label="Email address"
      name="email"
      type="email"
      defaultValue={email ?? ""}
      hint="Whoever has it, verified, at the single sign-on provider can log in to this account."
    />
  );
}

/** What an administrator cannot take back, once they have done it to themselves. */
const LOSSES = {
  account: {
    title: "Disable your own account?",
    submit: "Disable",
    outcome: "You are logged out at once, and only another administrator can let you back in.",
    changes: { is_disabled: true },
  },
  rights: {
    title: "Stop being an administrator?",
    submit: "Give it up",
    outcome: "You lose these settings at once, and only another administrator can give them back.",
    changes: { is_admin: false },
  },
};

export function Users() {
  const query = useQuery(usersQuery);
  const [isAdding, setAdding] = useState(false);
  const hasProvider = Boolean(useQuery(loginOptionsQuery).data?.provider);
  const add = (value: Values) =>
    createUser({
      name: value("name"),
      password: value("password") || null,
      email: value("email") || null,
      is_admin: value("admin") !== "",
    });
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
              <UserRow key={user.id} user={user} hasProvider={hasProvider} />
            ))}
          </ul>
        )}
      </Loaded>
      {isAdding && (
        <FormDialog title="Add a user" submit="Add" onClose={() => setAdding(false)} onSubmit={add}>
          <Input label="Name" name="name" required autoCapitalize="none" />
          {hasProvider && <EmailField />}
          <PasswordField isOptional={hasProvider} />
          <Checkbox label="An administrator" name="admin" />
        </FormDialog>
      )}
    </Section>
  );
}

/** An empty field is no cap, and one that was not changed is left out. */
const cap = (typed?: string) => (typed === undefined ? undefined : typed === "" ? null : Number(typed));

function UserRow({ user, hasProvider }: { user: Account; hasProvider: boolean }) {
  const { id, name, is_admin, is_disabled, has_password, may_research, email, is_bound } = user;
  const isOneself = useSession().user.id === id;
  const [loss, setLoss] = useState<(typeof LOSSES)[keyof typeof LOSSES]>();
  const [isLinking, setLinking] = useState(false);
  const [isResetting, setResetting] = useState(false);
  const [isCapping, setCapping] = useState(false);
  const update = (body: AccountChanges) => updateUser(id, body);
  const change = useAction(update);
  return (
    <li className="item">
      <div className="grow">
        <p className="strong">{name}</p>
        <p className="hint">{dotted(email !== name && email, spending(user))}</p>
      </div>
      {!may_research && <span className="tag">No research</span>}
      {is_admin && <span className="tag accent">Administrator</span>}
      {email && <span className="tag">Single sign-on{!is_bound && ", not used yet"}</span>}
      {!has_password && !email && <span className="tag">No password</span>}
      {is_disabled && <span className="tag bad">Disabled</span>}
      <Menu label={`More for ${name}`} icon={Ellipsis}>
        <MenuItem onSelect={() => setResetting(true)}>Set a password…</MenuItem>
        {(hasProvider || email) && <MenuItem onSelect={() => setLinking(true)}>Set an email address…</MenuItem>}
        <MenuItem onSelect={() => setCapping(true)}>Set monthly caps…</MenuItem>
        <MenuItem onSelect={() => change.mutate({ may_research: !may_research })}>
          {may_research ? "Forbid research" : "Allow research"}
        </MenuItem>
        <MenuItem onSelect={() => (isOneself ? setLoss(LOSSES.rights) : change.mutate({ is_admin: !is_admin }))}>
          {is_admin ? "Make an ordinary user" : "Make an administrator"}
          {isOneself && "…"}
        </MenuItem>
        <MenuItem onSelect={() => (isOneself ? setLoss(LOSSES.account) : change.mutate({ is_disabled: !is_disabled }))}>
          {is_disabled ? "Enable" : "Disable"}
          {isOneself && "…"}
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
          <PasswordField />
          <p className="muted">It ends their sessions, and lifts a lock-out after too many wrong passwords.</p>
        </FormDialog>
      )}
      {isLinking && (
        <FormDialog
          title={`Single sign-on for ${name}`}
          submit="Set it"
          onClose={() => setLinking(false)}
          onSubmit={(value) => update({ email: value("email"), revision: user.revision })}
        >
          <EmailField email={email} />
          {is_bound && (
            <p className="muted">
              The account is bound to the person who first logged in with it. Setting the address, even to the same one,
              unbinds it and ends its sessions.
            </p>
          )}
        </FormDialog>
      )}
      {loss && (
        <FormDialog
          title={loss.title}
          submit={loss.submit}
          kind="danger"
          onClose={() => setLoss(undefined)}
          onSubmit={() => update(loss.changes)}
        >
          <p>{loss.outcome}</p>
        </FormDialog>
      )}
    </li>
  );
}
