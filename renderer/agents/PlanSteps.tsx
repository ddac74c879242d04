import { type LucideIcon, Minus, Plus, RefreshCw, TriangleAlert, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { agentNames } from "../../shared/agent-names.ts";
import type { PlanAction, PlanStep } from "../../shared/delivery.ts";
import { joinHints } from "../../shared/hint.ts";
import { Badge } from "../ui/Badge.tsx";
import { LongList } from "../ui/LongList.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { Tone } from "../ui/tone.ts";

const ACTIONS: Record<PlanAction, { label: string; icon: LucideIcon; tone: Tone }> = {
  write: { label: "Write", icon: Plus, tone: "success" },
  update: { label: "Update", icon: RefreshCw, tone: "info" },
  repair: { label: "Repair", icon: Wrench, tone: "warning" },
  remove: { label: "Remove", icon: Minus, tone: "neutral" },
  conflict: { label: "Conflict", icon: TriangleAlert, tone: "danger" },
};

const KINDS: Record<PlanStep["kind"], string> = {
  skill: "Skill",
  command: "Command",
  agent: "Agent",
  instructions: "Instructions",
  package: "A package in the agent's own format",
  plugin: "Plugin",
  marketplace: "The list from which the agent loads plugins",
  server: "Server",
  gateway: "The gateway to your MCP servers and tools",
  hook: "The dispatcher of your approved hooks",
  permission: "Leaves the question about a server's calls to Plugseal",
  exclude: "Keeps deliveries out of commits",
  "git-hook": "Delivers to each new git worktree",
};

function Step({ step }: { step: PlanStep }): ReactNode {
  const { label, icon, tone } = ACTIONS[step.action];
  const owner = step.extension && `from the ${step.extension.replace(":", " ")}`;
  const facts = [KINDS[step.kind], owner, agentNames(step.agents)];
  const remarks = joinHints(step.reason, step.hint);
  return (
    <div className="card-row">
      <span className="plan-action">
        <Badge tone={tone} icon={icon}>
          {label}
        </Badge>
      </span>
      <div className="card-row-main">
        <code>
          <PackageText text={step.entry ? `${step.path} › ${step.entry}` : step.path} />
        </code>
        <p className="faint">
          <PackageText text={facts.filter(Boolean).join(" · ")} />
        </p>
        {remarks && (
          <p className="soft">
            <NextStep hint={remarks} />
          </p>
        )}
      </div>
    </div>
  );
}

/** Conflicts come first, so that a long list cannot hide one. */
export function PlanSteps({ steps }: { steps: PlanStep[] }): ReactNode {
  const conflicts = steps.filter(({ action }) => action === "conflict");
  const others = steps.filter(({ action }) => action !== "conflict");
  return (
    <LongList className="card card-rows" items={[...conflicts, ...others]}>
      {(step) => <Step step={step} />}
    </LongList>
  );
}
