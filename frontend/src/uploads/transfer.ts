import { api, ApiError, body, isTransient, problemOf } from "../api/client";
import { byId } from "../api/paging";
import type { ImportOptions, Purpose, Upload } from "../api/types";
import type { Picked } from "./picked";

export interface Transfer extends Picked {
  project: number;
  purpose: Purpose;
  /** How annotations are to be read. */
  options?: ImportOptions;
}

/** With two files at a time, this leaves two of a browser's six connections to storage for playback. */
const PARTS_AT_ONCE = 2;
const RETRY_SECONDS = [1, 2, 4, 8, 15, 30];

/** XMLHttpRequest, because fetch does not report an upload's progress. */
function put(url: string, part: Blob, signal: AbortSignal, onSent: (bytes: number) => void): Promise<void> {
  signal.throwIfAborted();
  const request = new XMLHttpRequest();
  const abort = () => request.abort();
  signal.addEventListener("abort", abort);
  return new Promise((resolve, reject) => {
    request.upload.onprogress = (event) => onSent(event.loaded);
    request.onloadend = () => {
      signal.removeEventListener("abort", abort);
      if (request.status === 200) return resolve();
      // Any failure counts as an outage, since an expired URL is cured by asking again too.
      const detail = request.status
        ? `Storage answered ${request.status}.`
        : "Storage cannot be reached, or the file cannot be read.";
      reject(new ApiError(0, { code: "storage", detail }));
    };
    request.open("PUT", url);
    request.send(part);
  });
}

/** Sends the next missing parts. Resolves to the upload once it is complete, and to null while parts remain. */
async function sendSome(
  transfer: Transfer,
  signal: AbortSignal,
  onSent: (bytes: number) => void,
): Promise<Upload | null> {
  const { project, name, file, purpose } = transfer;
  const described = { name, size: file.size, fingerprint: String(file.lastModified), purpose };
  const upload = await body(
    api.POST("/api/v1/projects/{id}/uploads/", { ...byId(project), body: described, signal }),
  );
  const { parts, part_size: size } = upload;
  const last = parts.length === upload.missing_count;

  let sent = (upload.part_count - upload.missing_count) * size;
  async function lane() {
    for (let part = parts.shift(); part; part = parts.shift()) {
      let counted = 0;
      await put(part.url, file.slice((part.number - 1) * size, part.number * size), signal, (bytes) => {
        sent += bytes - counted;
        counted = bytes;
        onSent(Math.min(sent, file.size));
      });
    }
  }
  // Every lane stops before a retry starts new ones.
  const lanes = await Promise.allSettled(Array.from({ length: PARTS_AT_ONCE }, lane));
  for (const outcome of lanes) if (outcome.status === "rejected") throw outcome.reason;
  if (!last) return null;
  const at = { ...byId(upload.id), signal };
  const complete = await body(api.POST("/api/v1/uploads/{id}/complete/", at));
  if (purpose !== "annotations") return complete;
  const job = await body(api.POST("/api/v1/uploads/{id}/import/", { ...at, body: transfer.options }));
  return { ...complete, job: job.id };
}

/** Uploads one file, going on from whatever storage already has of it. */
export async function send(
  transfer: Transfer,
  signal: AbortSignal,
  onSent: (bytes: number) => void,
): Promise<Upload> {
  for (let failures = 0; ;) {
    try {
      const upload = await sendSome(transfer, signal, onSent);
      if (upload) return upload;
      failures = 0;
    } catch (error) {
      const seconds = RETRY_SECONDS[failures++];
      if (signal.aborted || !isTransient(error) || problemOf(error, "disk_full") || !seconds) throw error;
      await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
    }
  }
}
