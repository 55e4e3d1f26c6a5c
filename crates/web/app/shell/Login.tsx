import { useQuery } from "@tanstack/react-query";
import { useTitle } from "../lib/hooks";
import { loginOptionsQuery } from "../settings/queries";
import { Form, Input, type Values } from "../ui/Form";
import { ErrorNotice } from "../ui/Notice";
import { Loading } from "../ui/States";
import { createSession } from "./queries";
import { leaveForProvider, returnQuery } from "./singleSignOn";

async function logIn(value: Values) {
  await createSession(value("name"), value("password"));
  // Nothing that was read for an earlier account may stay in memory.
  location.reload();
}

export function Login() {
  useTitle("Log in");
  const provider = useQuery(loginOptionsQuery).data?.provider;
  const returning = useQuery(returnQuery);
  return (
    <main className="login">
      <img src="/icon.svg" alt="" width={44} height={44} />
      <h1>Log in to ResearchX</h1>
      <ErrorNotice error={returning.error} />
      {returning.isFetching ? (
        <Loading />
      ) : (
        <>
          {provider && <Form submit={`Log in with ${provider}`} onSubmit={leaveForProvider} />}
          <div className="card">
            <Form submit="Log in" kind={provider ? "plain" : "primary"} onSubmit={logIn}>
              <Input label="Name" name="name" autoComplete="username" autoCapitalize="none" required autoFocus />
              <Input label="Password" name="password" type="password" autoComplete="current-password" required />
            </Form>
          </div>
        </>
      )}
      <p className="muted">An administrator of this server makes accounts and resets passwords.</p>
    </main>
  );
}
