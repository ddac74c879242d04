import type { ReactNode } from "react";
import type { Requirement } from "../../shared/extension.ts";
import type { SettingField } from "../../shared/program.ts";
import { settingRules } from "../settings/setting-text.ts";
import { Badge } from "../ui/Badge.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";

interface NeedProps {
  name: string;
  isRequired: boolean;
  description?: string;
  terms: string;
}

function Need({ name, isRequired, description, terms }: NeedProps): ReactNode {
  return (
    <div className="card-row">
      <div className="card-row-main">
        <p className="cluster">
          <code>
            <PackageText text={name} />
          </code>
          {description && <PackageText text={description} />}
        </p>
        <p className="faint">
          <PackageText text={terms} />
        </p>
      </div>
      <Badge>{isRequired ? "Required" : "Optional"}</Badge>
    </div>
  );
}

export function Requirements({ requires = [] }: { requires?: Requirement[] }): ReactNode {
  if (requires.length === 0) {
    return null;
  }
  return (
    <Section title="Other plugins it needs" note="You import and approve each on its own.">
      <LongList className="card card-rows" items={requires}>
        {({ id, identity = id, versions, optional }) => (
          <Need
            name={identity}
            isRequired={!optional}
            terms={versions ? `Version ${versions}` : "Any version"}
          />
        )}
      </LongList>
    </Section>
  );
}

export function DeclaredSettings({ settings = [] }: { settings?: SettingField[] }): ReactNode {
  if (settings.length === 0) {
    return null;
  }
  return (
    <Section title="Settings" note="What you can set. Its code is given the values.">
      <LongList className="card card-rows" items={settings}>
        {(field) => (
          <Need
            name={field.key}
            isRequired={field.required}
            description={field.description}
            terms={settingRules(field)}
          />
        )}
      </LongList>
    </Section>
  );
}
