import { CircleDashed, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import { type ListedRule, type PermissionsOverview, VERDICTS } from "../../shared/permissions.ts";
import { formatNumber } from "../../shared/wording.ts";
import { Badge } from "../ui/Badge.tsx";
import { IconButton } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Section } from "../ui/Section.tsx";
import { AddRule } from "./AddRule.tsx";
import { editRules } from "./actions.ts";
import { RuleRow } from "./RuleRow.tsx";

function Listed({ rule }: { rule: ListedRule }): ReactNode {
  const { editable, pattern, active } = rule;
  return (
    <RuleRow rule={rule}>
      {!active && <Badge icon={CircleDashed}>Awaits approval</Badge>}
      {editable && (
        <IconButton
          icon={Trash2}
          label={revealOnOneLine(`Remove ${editable} ${pattern ?? "rule"}`)}
          onClick={() => editRules({ key: editable, pattern })}
        />
      )}
    </RuleRow>
  );
}

export function Rules({
  overview: { rules, counts },
}: {
  overview: PermissionsOverview;
}): ReactNode {
  const tally = VERDICTS.map((verdict) => `${formatNumber(counts[verdict])} ${verdict}`).join(", ");
  const written = rules.filter(({ origin }) => origin !== "default");
  return (
    <Section
      heading="h2"
      title="Rules"
      note={`${tally}. Deny beats allow; otherwise the first match wins.`}
    >
      <AddRule />
      {written.length > 0 ? (
        <LongList className="card card-rows" items={written}>
          {(rule) => <Listed rule={rule} />}
        </LongList>
      ) : (
        <div className="card card-rows">
          <p className="soft">None yet. A rule that you add holds in every workspace.</p>
        </div>
      )}
    </Section>
  );
}
