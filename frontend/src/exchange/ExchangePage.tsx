import { useProject } from "../projects/project";
import { useRights } from "../session/session";
import { Page } from "../ui/Page";
import { UploadPanel } from "../uploads/UploadControls";
import { Exports } from "./Exports";
import { ImportEmbeddings, ImportLabels } from "./Imports";

export function ExchangePage() {
  const { name } = useProject();
  const { write } = useRights();
  return (
    <Page title={`Import and export · ${name}`} width={960}>
      <Exports />
      {write && <ImportLabels />}
      {write && <ImportEmbeddings />}
      <UploadPanel />
    </Page>
  );
}
