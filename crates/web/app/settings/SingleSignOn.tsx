import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/States";
import { textOf } from "./config";
import { KeyList } from "./KeyList";
import { configQuery, deleteSecret, secretsQuery, setSecret } from "./queries";
import { type SettingField, SettingsForm } from "./SettingsForm";

const SECRET = "RESEARCHX_OIDC_CLIENT_SECRET";

const FIELDS: SettingField[] = [
  { key: "oidc.issuer", placeholder: "https://login.example.org", hint: "Exactly as the provider spells it." },
  { key: "oidc.client_id" },
  { key: "oidc.name", placeholder: "single sign-on", hint: "It follows “Log in with” on the login screen." },
  {
    key: "server.public_url",
    placeholder: location.origin,
    hint: "With this set, the server needs a login from its next start.",
  },
  {
    key: "oidc.domains",
    hint: "With commas. Anyone with a verified email address at one of these gets an account.",
    isWide: true,
  },
];

export function SingleSignOn() {
  const config = useQuery(configQuery).data;
  const secrets = useQuery(secretsQuery);
  const address = config ? textOf(config, "server.public_url") : "";
  return (
    <>
      <Section
        title="Single sign-on"
        lead={
          <>
            People log in through your OpenID Connect provider if their domain is listed here, or if their account has
            their email address under <Link href="/settings/users">Users</Link>.
          </>
        }
      >
        <p>
          At the provider, register the redirect address{" "}
          <code>{new URL("/login", URL.canParse(address) ? address : location.origin).href}</code>.
        </p>
        <SettingsForm fields={FIELDS} saved="Saved. It applies from the next login." />
      </Section>
      <Section title="The client’s secret" lead="A public client has none.">
        <Loaded query={secrets}>
          {({ secrets }) => {
            const own = secrets.filter(({ name }) => name === SECRET);
            if (own.length === 0) return <p className="muted">Save the issuer and the client ID first.</p>;
            const keys = own.map(({ found_in, ...key }) => ({ ...key, state: found_in }));
            return <KeyList keys={keys} onSet={setSecret} onDelete={deleteSecret} />;
          }}
        </Loaded>
      </Section>
    </>
  );
}
