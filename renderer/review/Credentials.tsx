import { KeyRound } from "lucide-react";
import type { ReactNode } from "react";
import type { Contribution } from "../../shared/extension.ts";
import { Badge } from "../ui/Badge.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";

export function Credentials({ contributions }: { contributions: Contribution[] }): ReactNode {
  const fields = contributions
    .filter((contribution) => contribution.kind === "mcp")
    .flatMap(({ name, credentials }) => credentials.map((field) => ({ ...field, server: name })));
  if (fields.length === 0) {
    return null;
  }
  return (
    <Section title="Credentials" note="What its servers ask you for.">
      <LongList className="card card-rows" items={fields}>
        {({ name, label, description, required, secret, server }) => (
          <div className="card-row">
            <div className="card-row-main">
              <div className="cluster">
                <strong>
                  <PackageText text={label} />
                </strong>
                <code className="faint">
                  <PackageText text={`${name} for ${server}`} />
                </code>
              </div>
              <p className="soft">
                <PackageText text={description} />
              </p>
            </div>
            {secret && <Badge icon={KeyRound}>Secret</Badge>}
            <Badge>{required ? "Required" : "Optional"}</Badge>
          </div>
        )}
      </LongList>
    </Section>
  );
}
