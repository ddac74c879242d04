import type { ReactNode } from "react";
import { partName } from "../../shared/part-names.ts";
import type { ReviewedExtension, ReviewedSet } from "../../shared/team.ts";
import { count } from "../../shared/wording.ts";
import { refKey } from "../../shared/workspace.ts";
import { reportEnabled } from "../agents/report-enabled.ts";
import { BoundaryDetails } from "../review/BoundaryDetails.tsx";
import { call } from "../state/bridge.ts";
import { useAction } from "../state/use-action.ts";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Modal, ModalFailure } from "../ui/Modal.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { shortHash } from "../ui/short-hash.ts";
import { reviewerName } from "./actions.ts";

function Member({ member }: { member: ReviewedExtension }): ReactNode {
  const { name, digest, boundaries, withdrawn, publisher } = member;
  return (
    <div className="stack">
      <div className="card-row">
        <strong className="card-row-main">
          <PackageText text={name} />
        </strong>
        <code className="faint">
          <PackageText text={`${refKey(member)} · ${shortHash(digest)}`} />
        </code>
      </div>
      {boundaries.map((boundary) => (
        <div key={boundary.id} className="stack">
          <p className="soft">
            <PackageText text={`With the ${partName(boundary.id)}: ${boundary.summary}`} />
          </p>
          <BoundaryDetails boundary={boundary} />
        </div>
      ))}
      {withdrawn.length > 0 && (
        <p className="soft">
          <PackageText text={`Not signed, so no longer approved: ${withdrawn.join(", ")}`} />
        </p>
      )}
      {publisher?.trusted === false && (
        <p className="soft">
          <PackageText text={`Also trusts the key of its publisher, ${publisher.name}.`} />
        </p>
      )}
    </div>
  );
}

export function ReviewedSetDialog({
  set,
  onClose,
}: {
  set: ReviewedSet;
  onClose: () => void;
}): ReactNode {
  const { reviewer, hash, extensions, excluded } = set;
  const pending = extensions.filter(({ upToDate }) => !upToDate);
  const [enabling, follow] = useAction<"enabled" | "cancelled">();

  async function enable(): Promise<void> {
    const outcome = await follow(
      call("enableReviewed", { fingerprint: reviewer.fingerprint, hash }),
    );
    if (outcome.ok && outcome.value === "enabled") {
      onClose();
      await reportEnabled(`Enabled ${count(pending.length, "extension")}.`);
    }
  }

  return (
    <Modal title="Enable a signed set" size="small" onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a long list must scroll by keyboard */}
      <div className="panel-scroll" tabIndex={0}>
        <div className="panel-padding sections">
          <Section
            title={`Reviewed by ${reviewerName(reviewer)}`}
            note="You approve these on their word."
          >
            <LongList className="card card-rows" items={pending}>
              {(member) => <Member member={member} />}
            </LongList>
          </Section>
          {excluded.length > 0 && (
            <Section title="Not in the set" note="These stay as they are.">
              <LongList className="card card-rows" items={excluded} first={10}>
                {({ id, reason }) => <PackageText text={`${id}: ${reason}`} />}
              </LongList>
            </Section>
          )}
        </div>
      </div>
      {enabling.step === "failed" && <ModalFailure error={enabling.error} />}
      <ActionBar
        summary={
          <>
            Set <code>{shortHash(hash)}</code>
          </>
        }
      >
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" disabled={enabling.step === "working"} onClick={enable}>
          Enable {pending.length}
        </Button>
      </ActionBar>
    </Modal>
  );
}
