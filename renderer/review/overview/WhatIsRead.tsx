import { type ReactNode, useState } from "react";
import { revealOnOneLine } from "../../../shared/hidden-text.ts";
import type { NamedPart } from "../../../shared/part-names.ts";
import { isInstructionPack } from "../../../shared/requirements.ts";
import type { Reading } from "../../../shared/review-summary.ts";
import { shownName } from "../../../shared/shown-name.ts";
import { count } from "../../../shared/wording.ts";
import { PackageText } from "../../ui/PackageText.tsx";
import { Section } from "../../ui/Section.tsx";
import { BoundaryList } from "../BoundaryList.tsx";
import { ContributionCard } from "../ContributionCard.tsx";
import type { Reviewing } from "../controls.ts";
import { InlineList } from "../InlineList.tsx";

type Text = Reading["instructions" | "items"][number];

const KINDS = ["instructions", "skill", "command", "agent"] as const;

function labelOf(kind: Text["kind"], amount: number): string {
  return kind === "instructions" ? "Instructions" : count(amount, kind);
}

function everyPrompt({ tokens, growsAtRuntime }: Reading): string {
  if (tokens === 0) {
    return growsAtRuntime ? "Only what its code adds." : "It adds no instructions.";
  }
  const more = growsAtRuntime ? ", plus what code adds" : "";
  return `About ${count(tokens, "token")} in every prompt${more}. Followed with the agent's own rights.`;
}

function Members({ parts, ...props }: Reviewing & { parts: NamedPart[] }): ReactNode {
  const isPack = ({ boundary }: NamedPart): boolean => isInstructionPack(props.review, boundary.id);
  const packs = parts.filter(isPack);
  const others = parts.filter((part) => !isPack(part));
  return (
    <>
      {others.length > 0 && <BoundaryList {...props} parts={others} />}
      {packs.length > 0 && (
        <Section
          heading="h4"
          title="Instruction packs"
          note="Your agent always reads these. Enable each on the enabled plugin's page."
        >
          <BoundaryList {...props} parts={packs} />
        </Section>
      )}
    </>
  );
}

export function WhatIsRead({ reads, ...props }: Reviewing & { reads: Reading }): ReactNode {
  const texts: Text[] = [...reads.instructions, ...reads.items];
  // A lone skill is little else than its text. A review that reloads keeps the order of its texts.
  const [openAt, setOpenAt] = useState(props.review.kind === "skill" ? 0 : -1);
  const open = texts[openAt];
  const groups = KINDS.map((kind) => ({ kind, items: texts.filter((each) => each.kind === kind) }));

  function link(text: Text): ReactNode {
    return (
      <button
        type="button"
        className="link"
        title={"description" in text ? revealOnOneLine(text.description) : undefined}
        aria-expanded={text === open}
        onClick={() => setOpenAt(text === open ? -1 : texts.indexOf(text))}
      >
        <PackageText text={shownName(text)} />
      </button>
    );
  }

  return (
    <Section title="What your agent reads" note={everyPrompt(reads)}>
      {texts.length > (props.review.kind === "skill" ? 1 : 0) && (
        <div className="overview-texts card">
          {groups
            .filter(({ items }) => items.length > 0)
            .map(({ kind, items }) => (
              <InlineList key={kind} label={labelOf(kind, items.length)} items={items}>
                {link}
              </InlineList>
            ))}
        </div>
      )}
      {open && <ContributionCard key={openAt} {...props} contribution={open} heading="h4" />}
      <Members {...props} parts={reads.members} />
    </Section>
  );
}
