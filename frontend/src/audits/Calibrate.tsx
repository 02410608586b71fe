import { Anchor, Button, Group, NativeSelect, Text } from "@mantine/core";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "react-router";

import { refresh } from "../api/cache";
import { api, body } from "../api/client";
import { byId } from "../api/paging";
import type { Audit } from "../api/types";
import { useRights } from "../session/session";
import { useUrlChoice } from "../ui/address";
import { Estimate, Figure, Figures } from "../ui/Figures";
import { count, percent } from "../ui/format";
import { Section } from "../ui/Section";
import { Loaded } from "../ui/states";

const PRECISIONS = [
  { value: "", label: "Keep the present decisions" },
  ...[0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99].map((each) => ({
    value: String(each),
    label: percent(each),
  })),
] as const;

export function Calibrate({ audit: { id, unsigned } }: { audit: Audit }) {
  const { write } = useRights();
  const navigate = useNavigate();
  const [wanted, setWanted] = useUrlChoice("precision", PRECISIONS);
  const precision = Number(wanted);
  const choice = useQuery({
    queryKey: ["threshold", id, precision],
    queryFn: () =>
      body(api.GET("/api/v1/audits/{id}/threshold/", { params: { path: { id }, query: { precision } } })),
    enabled: precision > 0,
  });
  const calibrate = useMutation({
    mutationFn: () =>
      body(
        api.POST("/api/v1/audits/{id}/calibrate/", { ...byId(id), body: { precision: precision || null } }),
      ),
    onSuccess: async ({ number }) => {
      await refresh("versions");
      await navigate(`../deploy/${number}`);
    },
  });
  return (
    <Section
      title="Calibrate"
      about="Makes a version from the same labels whose scores are probabilities on the catalog. You compare it before it goes live. Its successors keep the wanted precision, so a yes keeps its meaning."
    >
      <Group gap="xs" align="end">
        <NativeSelect
          label="Wanted precision"
          data={PRECISIONS}
          value={wanted}
          onChange={(event) => setWanted(event.target.value)}
        />
        {write && (
          <Button
            disabled={unsigned > 0 || choice.isError}
            loading={calibrate.isPending}
            onClick={() => calibrate.mutate()}
          >
            Make a calibrated version
          </Button>
        )}
      </Group>
      {precision > 0 && (
        <Loaded query={choice}>
          {(found) => (
            <Figures>
              <Estimate name="Precision then" interval={found.precision} />
              <Estimate name="Recall then" interval={found.recall} />
              <Figure name="Threshold, on the present scores" value={found.threshold.toFixed(3)} />
            </Figures>
          )}
        </Loaded>
      )}
      {unsigned > 0 && (
        <Text size="sm">
          First a second member has to sign off {count(unsigned, "answer")} of this audit, in{" "}
          <Anchor component={Link} to="../review?status=unsigned" inherit>
            Review
          </Anchor>
          .
        </Text>
      )}
    </Section>
  );
}
