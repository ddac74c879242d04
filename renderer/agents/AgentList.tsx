import { Link2, Settings2 } from "lucide-react";
import { type ReactNode, useState, useTransition } from "react";
import type { AgentStatus } from "../../shared/delivery.ts";
import { count } from "../../shared/wording.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button, IconButton } from "../ui/Button.tsx";
import { Section } from "../ui/Section.tsx";
import { LinkDialog } from "./LinkDialog.tsx";
import { link } from "./link.ts";
import { Notes } from "./Notes.tsx";
import { UnlinkDialog } from "./UnlinkDialog.tsx";

interface Opened {
  dialog: "options" | "unlink";
  agent: AgentStatus;
}

function summaryOf({ detected, linked, deliveries, builtIn, startCheck }: AgentStatus): string {
  const facts = [
    detected ? "Found on this computer" : "Not found on this computer",
    linked && count(deliveries, "delivery", "deliveries"),
    linked && builtIn && "built-in skills",
    linked && startCheck && "checked at its start",
  ];
  return facts.filter(Boolean).join(" · ");
}

function AgentRow({
  agent,
  onOpen,
}: {
  agent: AgentStatus;
  onOpen: (opened: Opened) => void;
}): ReactNode {
  const { label, linked, detected, notes, notCovered } = agent;
  const verb = linked ? "Unlink" : "Link";
  const [isBusy, run] = useTransition();
  return (
    <li className="stack">
      <div className="card-row">
        <div className="card-row-main">
          <div className="cluster">
            <strong>{label}</strong>
            {linked && (
              <Badge tone="success" icon={Link2}>
                Linked
              </Badge>
            )}
          </div>
          <p className="faint">{summaryOf(agent)}</p>
        </div>
        <IconButton
          icon={Settings2}
          label={`Options of ${label}`}
          onClick={() => onOpen({ dialog: "options", agent })}
        />
        <Button
          size="small"
          variant={detected && !linked ? "primary" : "secondary"}
          label={`${verb} ${label}`}
          disabled={isBusy}
          onClick={() => (linked ? onOpen({ dialog: "unlink", agent }) : run(() => link(agent)))}
        >
          {verb}
        </Button>
      </div>
      {linked && <Notes title={`In ${label} itself`} notes={notes} />}
      {notCovered !== undefined && <Notes title="Not covered" notes={[notCovered]} />}
    </li>
  );
}

export function AgentList({ agents }: { agents: AgentStatus[] }): ReactNode {
  const [opened, setOpened] = useState<Opened>();
  const close = (): void => setOpened(undefined);
  return (
    <Section heading="h2" title="Your agents" note="A linked agent gets what you enable.">
      <ul className="card card-rows">
        {agents.map((agent) => (
          <AgentRow key={agent.id} agent={agent} onOpen={setOpened} />
        ))}
      </ul>
      {opened?.dialog === "options" && <LinkDialog agent={opened.agent} onClose={close} />}
      {opened?.dialog === "unlink" && <UnlinkDialog agent={opened.agent} onClose={close} />}
    </Section>
  );
}
