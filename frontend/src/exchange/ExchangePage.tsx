import { Box } from "@mantine/core";

import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { Page } from "../ui/Page";
import { UploadPanel } from "../uploads/UploadControls";
import { ExportBoxes, ExportMasks } from "./ExportZip";
import { Exports } from "./Exports";
import { ImportBoxes, ImportEmbeddings, ImportLabels } from "./Imports";

export function ExchangePage() {
  const { name } = useProject();
  const { write } = useRights();
  return (
    <Page title={`Import and export · ${name}`} width={960}>
      <Exports />
      <ExportBoxes />
      <ExportMasks />
      {write && <ImportLabels />}
      {write && <ImportBoxes />}
      {write && <ImportEmbeddings />}
      <Box
        pos="sticky"
        bottom="var(--gutter)"
        mah="40vh"
        style={{ overflowY: "auto", zIndex: 1, boxShadow: "var(--mantine-shadow-lg)" }}
      >
        <UploadPanel />
      </Box>
    </Page>
  );
}
