import { useQuery } from "@tanstack/react-query";
import { useSession } from "../lib/session";
import { announce } from "../lib/toasts";
import { Form, Input, type Values } from "../ui/Form";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/States";
import { KeyList } from "./KeyList";
import { deleteOwnKey, ownKeysQuery, setOwnKey, updateAccount } from "./queries";
import { spending } from "./spending";

export function Account() {
  const { user, is_local } = useSession();
  const keys = useQuery(ownKeysQuery);
  const save = async (value: Values) => {
    await updateAccount({
      name: value("name") === user.name ? null : value("name"),
      password: value("password") || null,
      current_password: value("current") || null,
    });
    announce("Your account is saved.");
  };
  return (
    <>
      <Section
        title="Your account"
        lead={
          is_local
            ? "This server has no login. A password is needed only when it is started with accounts."
            : user.has_password
              ? "A new password ends your other sessions."
              : "You log in by single sign-on. An administrator can give you a password too."
        }
      >
        <Form key={user.name} submit="Save" kind="plain" resets onSubmit={save}>
          <div className="fields">
            <Input label="Name" name="name" required defaultValue={user.name} autoComplete="username" />
            {user.has_password && (
              <Input label="Current password" name="current" type="password" autoComplete="current-password" />
            )}
            {(user.has_password || is_local) && (
              <Input
                label="New password"
                name="password"
                type="password"
                minLength={10}
                autoComplete="new-password"
                hint="At least 10 characters."
              />
            )}
          </div>
        </Form>
      </Section>
      <Section title="Your use of models">
        <p>{spending(user)}</p>
      </Section>
      <Section title="Your own keys" lead="They serve your runs alone, before the installation’s.">
        <Loaded query={keys}>
          {({ keys }) => (
            <KeyList
              keys={keys.map(({ is_set, ...key }) => ({ ...key, state: is_set ? "Set" : null }))}
              onSet={setOwnKey}
              onDelete={deleteOwnKey}
            />
          )}
        </Loaded>
      </Section>
    </>
  );
}
