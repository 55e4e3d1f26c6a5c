import createClient from "openapi-fetch";
import type { paths } from "./schema";

/** A refusal by the server, or a failure to reach it. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly hint: string,
  ) {
    super(message);
  }

  /** From the body of a failed response, which a proxy may have written. */
  static from(status: number, body: unknown): ApiError {
    const error = (body as { error?: { code?: string; message: string; hint: string } } | null | undefined)?.error;
    if (error?.code) return new ApiError(error.code, error.message, error.hint);
    return new ApiError("UNREACHABLE", `the server answered with status ${status}`, "Try again in a moment.");
  }

  static unreachable(): ApiError {
    return new ApiError(
      "UNREACHABLE",
      "the server cannot be reached",
      "Check your connection, and that it is running.",
    );
  }
}

export const hasCode = (error: unknown, code: string) => error instanceof ApiError && error.code === code;

let workspace = "";

/** Sets the workspace of every later request. */
export function enterWorkspace(id: string) {
  workspace = id;
}

export const currentWorkspace = () => workspace;

export const api = createClient<paths>();

api.use({
  onRequest({ request, schemaPath }) {
    // A run is found in whichever workspace holds it, so that a link to it works for every member.
    const isScoped = !/^\/api\/(runs\/\{id\}|me$)/.test(schemaPath);
    if (workspace && isScoped && !request.headers.has("x-workspace")) request.headers.set("x-workspace", workspace);
    return request;
  },
  onError: ({ request }) => (request.signal.aborted ? undefined : ApiError.unreachable()),
});

/** The data of a call, or an `ApiError` thrown. */
export async function ok<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call;
  if (!response.ok) throw ApiError.from(response.status, error);
  return data as T;
}

/** The parameters of a route under `/api/runs/{id}`. */
export const ofRun = (id: string) => ({ params: { path: { id } } });

/** The parameters of a deletion that fails if the thing has changed since it was shown. */
export const at = <Path>(revision: number, { params }: { params: { path: Path } }) => ({
  params: { ...params, query: { revision } },
});

export const sourceUrl = (run: string, source: string, part: "original" | "picture") =>
  `/api/runs/${run}/sources/${source}/${part}`;
