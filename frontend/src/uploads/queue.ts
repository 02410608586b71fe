import { noticeSignOut, queryClient } from "../api/cache";
import type { ImportOptions, Purpose, Upload } from "../api/types";
import { Store } from "../ui/store";
import type { Picked } from "./picked";
import { send, type Transfer } from "./transfer";

export interface Entry extends Transfer {
  key: number;
  status: "waiting" | "sending" | "sent" | "stopped";
  sent: number;
  upload?: Upload;
  /** Why it stopped. */
  cause?: string;
}

const FILES_AT_ONCE = 2;

/** Lives outside the screens, so that uploads go on while a person moves around the app. */
export const uploads = new Store<Entry[]>([]);

let nextKey = 0;
let stopper = new AbortController();

export const isUnderWay = (entry: Entry) => entry.status === "waiting" || entry.status === "sending";

function change(which: (entry: Entry) => boolean, to: Partial<Entry>): void {
  uploads.set(uploads.state.map((entry) => (which(entry) ? { ...entry, ...to } : entry)));
}

async function run(entry: Entry): Promise<void> {
  const update = (to: Partial<Entry>) => change(({ key }) => key === entry.key, to);
  const { signal } = stopper;
  update({ status: "sending" });
  try {
    const upload = await send(entry, signal, (sent) => update({ sent }));
    update({ status: "sent", sent: entry.file.size, upload });
    void queryClient.invalidateQueries({ queryKey: ["project", entry.project] }, { cancelRefetch: false });
  } catch (error) {
    noticeSignOut(error);
    update({ status: "stopped", cause: signal.aborted ? "Paused." : (error as Error).message });
  }
  startWaiting();
}

function startWaiting(): void {
  const free = FILES_AT_ONCE - uploads.state.filter(({ status }) => status === "sending").length;
  for (const entry of uploads.state.filter(({ status }) => status === "waiting").slice(0, free))
    void run(entry);
}

export function enqueue(
  project: number,
  files: Picked[],
  purpose: Purpose = "video",
  options?: ImportOptions,
): void {
  const sorted = files.toSorted((a, b) => a.name.localeCompare(b.name, undefined, { numeric: true }));
  const added = sorted.map((picked): Entry => ({
    ...picked,
    project,
    purpose,
    options,
    key: nextKey++,
    status: "waiting",
    sent: 0,
  }));
  uploads.set([...uploads.state, ...added]);
  startWaiting();
}

export function pause(): void {
  change(({ status }) => status === "waiting", { status: "stopped", cause: "Paused." });
  stopper.abort();
  stopper = new AbortController();
}

export function resume(): void {
  change(({ status }) => status === "stopped", { status: "waiting" });
  startWaiting();
}

export function clear(): void {
  uploads.set(uploads.state.filter(isUnderWay));
}

window.addEventListener("beforeunload", (event) => {
  if (uploads.state.some(isUnderWay)) event.preventDefault();
});
