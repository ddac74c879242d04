import {
  BookOpen,
  Bot,
  LayoutPanelTop,
  type LucideIcon,
  ScrollText,
  Server,
  SquarePen,
  SquareSlash,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { commandLine } from "../../shared/command-line.ts";
import type { Contribution } from "../../shared/extension.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { Review } from "../../shared/review.ts";
import { count } from "../../shared/wording.ts";
import { addToComposer } from "../composer/composer-store.ts";
import { draftOf } from "../composer/drafts.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { TextView } from "../viewer/TextView.tsx";
import type { Service } from "./controls.ts";
import "./ContributionsTab.css";

const CONTRIBUTION_KINDS: Record<Contribution["kind"], { label: string; icon: LucideIcon }> = {
  instructions: { label: "Instructions", icon: ScrollText },
  tool: { label: "Tool alias", icon: Wrench },
  skill: { label: "Skill", icon: BookOpen },
  command: { label: "Command", icon: SquareSlash },
  agent: { label: "Agent", icon: Bot },
  view: { label: "View", icon: LayoutPanelTop },
  mcp: { label: "MCP server", icon: Server },
};

interface Details {
  note?: string;
  /** What the agent is given or what is run, in full. */
  text?: string;
}

function listed(label: string, names: string[]): string | undefined {
  return names.length > 0 ? `${label}: ${names.join(", ")}` : undefined;
}

function detailsOf(contribution: Contribution): Details {
  switch (contribution.kind) {
    case "instructions":
      return { text: contribution.text };
    case "tool":
      return { note: `Another name for the built-in tool “${contribution.target}”` };
    case "skill":
      return {
        note: listed("Declared tools", contribution.tools),
        text: contribution.instructions,
      };
    case "command":
      return { text: contribution.prompt };
    case "agent":
      return { note: listed("Allowed tools", contribution.tools), text: contribution.instructions };
    case "view":
      return { note: `${contribution.title}: ${count(contribution.elements.length, "element")}` };
    case "mcp": {
      const { transport, credentials } = contribution;
      const names = credentials.map(({ name }) => name);
      return {
        note: listed("Credentials", names),
        text: commandLine([transport.command, ...transport.args]),
      };
    }
  }
}

function Card({
  contribution,
  service,
}: {
  contribution: Contribution;
  service: Service;
}): ReactNode {
  const { label, icon } = CONTRIBUTION_KINDS[contribution.kind];
  const { note, text } = detailsOf(contribution);
  const name = revealOnOneLine(contribution.name);
  const isDraftable = contribution.kind === "command" || contribution.kind === "agent";
  return (
    <div className="contribution card">
      <div className="contribution-header">
        <div className="card-row">
          <Badge icon={icon}>{label}</Badge>
          <h3 className="card-row-main">
            <PackageText text={contribution.name} />
          </h3>
          {isDraftable && service.state === "active" && (
            <Button
              size="small"
              icon={SquarePen}
              label={`Add to Composer: ${name}`}
              onClick={() => addToComposer(draftOf(contribution))}
            >
              Add to Composer
            </Button>
          )}
        </div>
        {"description" in contribution && (
          <p className="soft">
            <PackageText layout="prose" text={contribution.description} />
          </p>
        )}
        {note && (
          <p className="faint">
            <PackageText text={note} />
          </p>
        )}
      </div>
      {text && <TextView label={`${label} ${name}`} text={text} />}
    </div>
  );
}

export function ContributionsTab({
  review,
  service,
}: {
  review: Review;
  service: Service;
}): ReactNode {
  if (review.contributions.length === 0) {
    return (
      <EmptyState
        icon={ScrollText}
        title="It contributes nothing"
        text="Its manifest adds nothing to your agent. The Files tab shows what it holds."
      />
    );
  }
  return (
    <div className="sections">
      <LongList className="stack" items={review.contributions}>
        {(contribution) => <Card contribution={contribution} service={service} />}
      </LongList>
    </div>
  );
}
