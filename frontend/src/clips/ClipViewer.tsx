import { ActionIcon, Button, Group, Modal, Stack } from "@mantine/core";
import { IconVolume, IconVolumeOff } from "@tabler/icons-react";
import { useState, type ReactNode } from "react";
import { Link } from "react-router";

import type { Clip } from "../api/types";
import { clipSpan } from "./ClipCard";
import { ClipPicture } from "./ClipPicture";
import classes from "./clips.module.css";
import { useClipLinks } from "./links";

interface Props {
  clip: Clip;
  playing: boolean;
  marks: ReactNode;
  actions: ReactNode;
  onClose: () => void;
  children: ReactNode;
}

/** The current clip, enlarged. The grid's keys go on working behind it. */
export function ClipViewer({ clip, playing, marks, actions, onClose, children }: Props) {
  const links = useClipLinks();
  const [sound, setSound] = useState(false);
  return (
    <Modal
      opened
      onClose={onClose}
      size="min(92vw, 118vh)"
      yOffset="3vh"
      title={`${clip.video} · ${clipSpan(clip)}`}
    >
      <Stack gap="sm" data-keys data-autofocus tabIndex={-1} className={classes.viewer}>
        <ClipPicture key={clip.id} clip={clip} motion={playing ? "playing" : "ready"} sound={sound}>
          <div className={classes.marks}>{marks}</div>
        </ClipPicture>
        <Group gap={6}>
          {actions}
          <Group gap={0} ml="auto" wrap="nowrap">
            <ActionIcon aria-label="Sound" aria-pressed={sound} onClick={() => setSound(!sound)}>
              {sound ? <IconVolume size={18} /> : <IconVolumeOff size={18} />}
            </ActionIcon>
            <Button component={Link} to={links.similar(clip)} size="compact-sm" variant="subtle">
              More like this
            </Button>
            <Button component={Link} to={links.video(clip)} size="compact-sm" variant="subtle">
              Go to video
            </Button>
          </Group>
        </Group>
        {children}
      </Stack>
    </Modal>
  );
}
