import {
  BookOpen,
  Bot,
  LayoutPanelTop,
  type LucideIcon,
  ScrollText,
  Server,
  SquarePen,
  SquareSlash,
  SquareTerminal,
  Webhook,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import type { Contribution } from "../../shared/extension.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { Review } from "../../shared/review.ts";
import { shownName } from "../../shared/shown-name.ts";
import { count } from "../../shared/wording.ts";
import { addToComposer } from "../composer/composer-store.ts";
import { draftOf } from "../composer/drafts.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Fact } from "../ui/Facts.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { TextView } from "../viewer/TextView.tsx";
import {
  agentSettings,
  commandSettings,
  hookSettings,
  localToolSettings,
  programHookSettings,
  type Setting,
  serverSettings,
  toolHookSettings,
} from "./contribution-settings.ts";
import type { Reviewing } from "./controls.ts";
import { FileLink } from "./FileLink.tsx";
import "./ContributionCard.css";

const CONTRIBUTION_KINDS: Record<Contribution["kind"], { label: string; icon: LucideIcon }> = {
  instructions: { label: "Instructions", icon: ScrollText },
  tool: { label: "Tool alias", icon: Wrench },
  skill: { label: "Skill", icon: BookOpen },
  command: { label: "Command", icon: SquareSlash },
  agent: { label: "Agent", icon: Bot },
  view: { label: "View", icon: LayoutPanelTop },
  mcp: { label: "MCP server", icon: Server },
  hook: { label: "Hook", icon: Webhook },
  "program-command": { label: "Command", icon: SquareTerminal },
  "program-tool": { label: "Tool", icon: Wrench },
  "program-hook": { label: "Hook", icon: Webhook },
  "local-tool": { label: "Local tool", icon: Wrench },
  "tool-hook": { label: "Hook", icon: Webhook },
};

interface Details {
  /** A word or two beside its name. */
  mark?: string;
  note?: string;
  /** What the agent is given, in full. */
  text?: string;
  settings?: Setting[];
}

const NEVER_FIRED: Details = {
  mark: "Never runs",
  note: "Nothing fires this type of hook, so there is nothing to approve.",
};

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
      return {
        note: listed("Allowed tools", contribution.tools ?? ["any"]),
        settings: agentSettings(contribution),
        text: contribution.instructions,
      };
    case "view":
      return { note: `${contribution.title}: ${count(contribution.elements.length, "element")}` };
    case "mcp": {
      const isRemote = contribution.transport.type !== "stdio";
      return {
        note: isRemote
          ? "A remote server. What your agent sends it leaves this machine."
          : undefined,
        settings: serverSettings(contribution),
      };
    }
    case "hook":
      return { settings: hookSettings(contribution) };
    case "program-command":
      return {
        mark: contribution.hidden ? "Hidden from lists" : undefined,
        settings: commandSettings(contribution),
      };
    case "program-tool":
      return { note: "Its input schema:", text: JSON.stringify(contribution.inputSchema, null, 2) };
    case "program-hook":
      return {
        ...(contribution.point === undefined && NEVER_FIRED),
        settings: programHookSettings(contribution),
      };
    case "local-tool":
      return { settings: localToolSettings(contribution) };
    case "tool-hook":
      return { settings: toolHookSettings(contribution) };
  }
}

function Settings({ settings }: { settings: Setting[] }): ReactNode {
  return (
    <dl className="contribution-settings">
      {settings.map(({ label, values }) => (
        <Fact key={label} label={label}>
          <LongList items={values}>
            {(value) => (
              <code>
                <PackageText layout="exact" text={value} />
              </code>
            )}
          </LongList>
        </Fact>
      ))}
    </dl>
  );
}

/** A member's text is not drafted until that member is approved. */
function isOffered({ boundaries }: Review, contribution: Contribution): boolean {
  const awaited = "boundary" in contribution ? contribution.boundary : undefined;
  return boundaries.every(({ id, approved }) => id !== awaited || approved);
}

interface ContributionCardProps extends Reviewing {
  contribution: Contribution;
  heading?: "h3" | "h4";
}

export function ContributionCard(props: ContributionCardProps): ReactNode {
  const { review, service, openFile, contribution, heading: Heading = "h3" } = props;
  const isInService = service.state === "active" && isOffered(review, contribution);
  const file = "file" in contribution ? contribution.file : undefined;
  const { label, icon } = CONTRIBUTION_KINDS[contribution.kind];
  const { mark, note, text, settings = [] } = detailsOf(contribution);
  const name = revealOnOneLine(contribution.name);
  const isDraftable = contribution.kind === "command" || contribution.kind === "agent";
  return (
    <div className="contribution card">
      <div className="contribution-header">
        <div className="card-row">
          <Badge icon={icon}>{label}</Badge>
          <Heading className="card-row-main">
            <PackageText text={shownName(contribution)} />
          </Heading>
          {file && <FileLink place={{ path: file }} openFile={openFile} />}
          {mark && <Badge>{mark}</Badge>}
          {isDraftable && isInService && (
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
      {settings.length > 0 && <Settings settings={settings} />}
      {text && <TextView label={`${label} ${name}`} text={text} />}
    </div>
  );
}
