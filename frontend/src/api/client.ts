import createClient from "openapi-fetch";

import type { paths } from "./schema";

export interface Problem {
  code: string;
  detail: string;
}

/** A refusal or an outage. `status` is 0 when no reply came. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly problem: Problem,
  ) {
    super(problem.detail);
  }
}

/** Whether the same request may well succeed a moment later. */
export function isTransient(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);
}

export function problemOf<T>(error: unknown, code: string): T | null {
  return error instanceof ApiError && error.problem.code === code ? (error.problem as T) : null;
}

export function csrfToken(): string {
  return /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";
}

export const api = createClient<paths>();

api.use({
  onRequest({ request }) {
    request.headers.set("X-CSRFToken", csrfToken());
  },
  async onResponse({ response }) {
    if (response.ok) return;
    // A proxy in front of the server answers in HTML.
    const problem = (await response.json().catch(() => null)) as Problem | null;
    const unexplained = {
      code: "http",
      detail: `The server answered ${response.status} ${response.statusText}.`,
    };
    throw new ApiError(response.status, problem?.detail ? problem : unexplained);
  },
  onError: () => new ApiError(0, { code: "unreachable", detail: "The server cannot be reached." }),
});

/** The body of a reply. Failures have been thrown by then. */
export async function body<T>(reply: Promise<{ data?: T }>): Promise<T> {
  return (await reply).data as T;
}
