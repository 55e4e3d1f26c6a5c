import { queryOptions } from "@tanstack/react-query";
import { api, at, ok } from "../api/client";
import { usePages } from "../api/pages";
import type { AccountChanges, BodyOf, GrantChanges, Role, Slot } from "../api/types";

const named = (name: string) => ({ params: { path: { name } } });
const ofUser = (user: string) => ({ params: { path: { user } } });

// The installation's settings, secrets and models.

export const configQuery = queryOptions({
  queryKey: ["config", "settings"],
  queryFn: () => ok(api.GET("/api/config")),
});

/** Changes `config.toml`, wholly or not at all. An empty value puts the default back. */
export const saveSettings = (values: Record<string, string | null>, revision?: number) =>
  ok(
    api.PATCH("/api/config", {
      body: {
        edits: Object.entries(values).map(([key, value]) => ({ key, value: value === "" ? null : value })),
        revision,
      },
    }),
  );

/** Writes a new table such as `mcp.tracker`, without the fields that were left empty. A name in use is refused. */
export const addTable = (table: string, fields: Record<string, string>) =>
  ok(
    api.POST("/api/config", {
      body: { table, edits: Object.entries(fields).flatMap(([key, value]) => (value ? [{ key, value }] : [])) },
    }),
  );

export const readConfig = () => ok(api.GET("/api/config"));

export const secretsQuery = queryOptions({
  queryKey: ["config", "secrets"],
  queryFn: () => ok(api.GET("/api/secrets")),
});

export const setSecret = (name: string, value: string, revision?: number) =>
  ok(api.PUT("/api/secrets/{name}", { ...named(name), body: { value, revision } }));

export const deleteSecret = (name: string, revision: number) =>
  ok(api.DELETE("/api/secrets/{name}", at(revision, named(name))));

export const findProviders = (body: BodyOf<"providers.find">) => ok(api.POST("/api/providers/find", { body }));

export const providersQuery = queryOptions({
  queryKey: ["static", "providers"],
  queryFn: () => findProviders({}),
  staleTime: "static",
  gcTime: 0,
});

export const embeddedQuery = queryOptions({
  queryKey: ["config", "embedded"],
  queryFn: () => ok(api.GET("/api/models/embedded")),
});

export const pullModels = () => ok(api.POST("/api/models/embedded/pull"));

export const testSlot = (slot: Slot) => ok(api.POST("/api/diagnostics", { body: { slot } }));

// Tools.

export const setGrants = (body: GrantChanges) => ok(api.PATCH("/api/tools", { body }));

export const serverToolsQuery = (server: string) =>
  queryOptions({
    queryKey: ["static", "server-tools", server],
    queryFn: () => ok(api.GET("/api/outside/{server}/tools", { params: { path: { server } } })),
    staleTime: "static",
    gcTime: 0,
  });

export const callTool = (server: string, body: BodyOf<"outside.call">) =>
  ok(api.POST("/api/outside/{server}/call", { params: { path: { server } }, body }));

// Accounts.

export const updateAccount = (body: BodyOf<"me.update">) => ok(api.PATCH("/api/me", { body }));

export const ownKeysQuery = queryOptions({ queryKey: ["keys"], queryFn: () => ok(api.GET("/api/me/keys")) });

export const setOwnKey = (name: string, value: string, revision: number) =>
  ok(api.PUT("/api/me/keys/{name}", { ...named(name), body: { value, revision } }));

export const deleteOwnKey = (name: string, revision: number) =>
  ok(api.DELETE("/api/me/keys/{name}", at(revision, named(name))));

export const tokensQuery = queryOptions({ queryKey: ["tokens"], queryFn: () => ok(api.GET("/api/tokens")) });

export const createToken = (body: BodyOf<"tokens.create">) => ok(api.POST("/api/tokens", { body }));

export const revokeToken = (token: string) => ok(api.DELETE("/api/tokens/{token}", { params: { path: { token } } }));

export const loginOptionsQuery = queryOptions({
  queryKey: ["config", "login"],
  queryFn: () => ok(api.GET("/api/session/options")),
});

export const usersQuery = queryOptions({ queryKey: ["users"], queryFn: () => ok(api.GET("/api/users")) });

export const readUser = async (id: string) => (await ok(api.GET("/api/users"))).users.find((user) => user.id === id);

export const createUser = (body: BodyOf<"users.create">) => ok(api.POST("/api/users", { body }));

export const updateUser = (user: string, body: AccountChanges) =>
  ok(api.PATCH("/api/users/{user}", { ...ofUser(user), body }));

// The workspace's members, and what it keeps.

export const membersQuery = queryOptions({
  queryKey: ["members"],
  queryFn: () => ok(api.GET("/api/workspace/members")),
});

export const addMember = (user: string, role: Role) => ok(api.POST("/api/workspace/members", { body: { user, role } }));

export const setRole = ({ user, ...body }: { user: string; role: Role; revision: number }) =>
  ok(api.PUT("/api/workspace/members/{user}", { ...ofUser(user), body }));

export const removeMember = (user: string, revision: number) =>
  ok(api.DELETE("/api/workspace/members/{user}", at(revision, ofUser(user))));

export const useLog = (scope: "workspace" | "installation") =>
  usePages(
    ["log", scope],
    (cursor) =>
      ok(
        api.GET(scope === "workspace" ? "/api/log" : "/api/log/installation", {
          params: { query: { limit: 30, cursor } },
        }),
      ),
    (page) => page.records,
  );

export const undoRecord = (record: string, force: boolean) =>
  ok(api.POST("/api/log/{record}/undo", { params: { path: { record } }, body: { force } }));

export const memoryQuery = queryOptions({ queryKey: ["memory"], queryFn: () => ok(api.GET("/api/memory")) });

export const forgetRun = (id: string) => ok(api.POST("/api/memory/forget", { body: { id } }));

export const useTrash = () =>
  usePages(
    ["trash"],
    (cursor) => ok(api.GET("/api/trash", { params: { query: { limit: 30, cursor } } })),
    (page) => page.deletions,
  );

export const restoreDeletion = (deletion: string) =>
  ok(api.POST("/api/trash/{deletion}/restore", { params: { path: { deletion } } }));

export const uploadsQuery = queryOptions({ queryKey: ["uploads"], queryFn: () => ok(api.GET("/api/uploads")) });

export const deleteUpload = (file: string) => ok(api.DELETE("/api/uploads", { params: { query: { file } } }));
