// A real OpenID Connect provider on loopback. In place of a login form, it takes whoever comes to be `person`.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";

export const CLIENT = { client_id: "researchx", client_secret: "a-secret-of-the-client" };

export interface Person {
  sub: string;
  email: string;
  email_verified: boolean;
}

export async function startProvider(redirect: string) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  let person: Person = { sub: "", email: "", email_verified: false };
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [redirect] }],
    claims: { email: ["email", "email_verified"] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    findAccount: (_, accountId) => ({ accountId, claims: () => ({ ...person }) }),
  });
  const answer = provider.callback();
  server.on("request", (request, response) => {
    const consent = async () => {
      const grant = new provider.Grant({ accountId: person.sub, clientId: CLIENT.client_id });
      grant.addOIDCScope("openid email");
      const result = { login: { accountId: person.sub }, consent: { grantId: await grant.save() } };
      await provider.interactionFinished(request, response, result);
    };
    void (request.url?.startsWith("/interaction/") ? consent() : answer(request, response));
  });
  return {
    issuer,
    vouchFor(next: Person) {
      person = next;
    },
    stop() {
      server.closeAllConnections();
      server.close();
    },
  };
}
