import { Button, Group, Popover, Progress, Stack, Text } from "@mantine/core";
import { IconAlertTriangle, IconCheck, IconUpload } from "@tabler/icons-react";

import { bytes, count, percent } from "../ui/format";
import { useStore } from "../ui/store";
import { ImportOutcome, Problems, VideosOutcome } from "./Outcome";
import { clear, isUnderWay, pause, resume, uploads, type Entry } from "./queue";

function totals(entries: Entry[]) {
  const size = entries.reduce((sum, entry) => sum + entry.file.size, 0);
  const sent = entries.reduce((sum, entry) => sum + entry.sent, 0);
  return { size, sent, fraction: size ? sent / size : 1 };
}

/** Progress and results of this tab's uploads. */
export function UploadReport() {
  const entries = useStore(uploads);
  const { size, sent, fraction } = totals(entries);
  const busy = entries.some(isUnderWay);
  const stopped = entries.filter(({ status }) => status === "stopped");
  const done = entries.filter(({ status }) => status === "sent");
  const videos = done.filter(({ purpose }) => purpose === "video");
  return (
    <Stack gap={6} role="group" aria-label="Uploads">
      <Group gap="xs">
        <Text size="sm" fw={500} flex={1}>
          {done.length} of {count(entries.length, "file")} uploaded · {bytes(sent)} of {bytes(size)}
        </Text>
        {stopped.length > 0 && (
          <Button size="compact-xs" onClick={resume}>
            Resume
          </Button>
        )}
        <Button size="compact-xs" variant="default" onClick={busy ? pause : clear}>
          {busy ? "Pause" : "Dismiss"}
        </Button>
      </Group>
      {busy && <Progress size="sm" value={100 * fraction} aria-label="Upload progress" />}
      {entries
        .filter(({ status }) => status === "sending")
        .map((entry) => (
          <Text key={entry.key} size="xs" c="dimmed" truncate>
            {percent(totals([entry]).fraction)} {entry.name}
          </Text>
        ))}
      <Problems problems={stopped.map(({ name, cause }) => ({ name, message: cause }))} />
      {[...new Set(videos.map(({ project }) => project))].map((project) => (
        <VideosOutcome
          key={project}
          project={project}
          uploads={videos.filter((entry) => entry.project === project).map(({ upload }) => upload!.id)}
        />
      ))}
      {done.map(
        ({ key, name, upload }) => upload?.job && <ImportOutcome key={key} name={name} job={upload.job} />,
      )}
    </Stack>
  );
}

export function UploadTray() {
  const entries = useStore(uploads);
  if (!entries.length) return null;
  const stopped = entries.filter(({ status }) => status === "stopped").length;
  const [Icon, caption] = entries.some(isUnderWay)
    ? [IconUpload, `Uploading ${percent(totals(entries).fraction)}`]
    : stopped
      ? [IconAlertTriangle, `${count(stopped, "upload")} stopped`]
      : [IconCheck, "Uploaded"];
  return (
    <Popover width={440} shadow="md" position="bottom-end" trapFocus returnFocus>
      <Popover.Target>
        <Button
          size="compact-sm"
          variant="subtle"
          color={stopped ? "orange" : "gray"}
          leftSection={<Icon size={16} />}
        >
          {caption}
        </Button>
      </Popover.Target>
      <Popover.Dropdown>
        <UploadReport />
      </Popover.Dropdown>
    </Popover>
  );
}
