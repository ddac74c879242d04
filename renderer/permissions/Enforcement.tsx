import type { ReactNode } from "react";
import { CAPABILITIES, type Capability, type Rule } from "../../shared/permissions.ts";
import { Section } from "../ui/Section.tsx";
import { VerdictBadge } from "./RuleRow.tsx";

const ENFORCED_ON: Record<Capability, string> = {
  read: "The built-in read, ls, find and grep tools",
  edit: "The built-in write and edit tools",
  bash: "The built-in shell tool",
  skill: "Handing a skill's text to an agent",
  mcp: "Each call to a server. Deny also stops its start",
  webfetch: "Connecting to a remote server",
};

export function Enforcement({ rules }: { rules: Rule[] }): ReactNode {
  const defaults = new Map(
    rules.filter(({ origin }) => origin === "default").map(({ key, verdict }) => [key, verdict]),
  );
  return (
    <Section heading="h2" title="What is enforced" note="With what happens when no rule matches.">
      <ul className="card card-rows">
        {CAPABILITIES.map((capability) => {
          const key = `permission.${capability}`;
          const verdict = defaults.get(key);
          return (
            <li key={key} className="card-row">
              {verdict && <VerdictBadge verdict={verdict} />}
              <code className="enforced-key">{key}</code>
              <span className="soft">{ENFORCED_ON[capability]}</span>
            </li>
          );
        })}
        <li className="soft">
          Rules bind only what passes through Plugseal, and not your agent's own tools. What a
          server or command does once it runs is limited by its confinement.
        </li>
      </ul>
    </Section>
  );
}
