import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { PACKAGE, type Unresolved } from "../../shared/requirements.ts";
import { refKey } from "../../shared/workspace.ts";
import type { Service } from "../review/controls.ts";
import { ReviewBody } from "../review/ReviewBody.tsx";
import { ReviewHeader } from "../review/ReviewHeader.tsx";
import { Badge } from "../ui/Badge.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Hash } from "../ui/Hash.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { PluginTicks } from "./part-ticks.ts";
import { SelectionBadge } from "./SelectionBadge.tsx";
import { SelectionReasons } from "./SelectionCard.tsx";

const UNDER_REVIEW: Service = { state: "inactive", reason: "Approve the plugin to use them." };

function PackageTick({ ticks: { plugin, controls } }: { ticks: PluginTicks }): ReactNode {
  const question = plugin.questions.find(({ id }) => id === PACKAGE);
  if (question === undefined || controls === undefined) {
    return (
      <Notice tone="warning" title="Nothing of it can be approved here">
        {plugin.standing && <SelectionReasons selection={plugin.standing} withoutActions />}
      </Notice>
    );
  }
  return (
    <div className="boundary card">
      {question.approved ? (
        <div className="card-row">
          <span className="boundary-title card-row-main">The package</span>
          <Badge tone="success" icon={CircleCheck}>
            Approved
          </Badge>
        </div>
      ) : (
        <label className="card-row boundary-title">
          <input
            type="checkbox"
            checked={controls.ticked.has(question.hash)}
            onChange={() => controls.onToggle(question)}
          />
          Approve the package
        </label>
      )}
      <p className="soft">Exactly these bytes. Each part still has a tick of its own.</p>
      <Hash value={question.hash} name="the digest" />
    </div>
  );
}

function Lacking({ requires, optional, problem }: Unresolved): ReactNode {
  const fault = problem === "missing" ? "is not installed" : "matches several plugins";
  const step = problem === "missing" ? "Import it" : "Remove all but one";
  return (
    <Notice
      tone={optional ? "info" : "warning"}
      title={<PackageText text={`${requires} ${fault}`} />}
    >
      <p>{optional ? "It is optional." : `${step}. Until then, this plugin is blocked.`}</p>
    </Notice>
  );
}

interface PluginReviewProps {
  ticks: PluginTicks;
  unresolved: Unresolved[];
}

export function PluginReview({ ticks, unresolved }: PluginReviewProps): ReactNode {
  const { review, error, standing: selection, questions } = ticks.plugin;
  if (review === undefined) {
    return <div className="panel-padding">{error && <FailureNotice error={error} />}</div>;
  }
  const isSealed = questions.some(({ id, approved }) => id === PACKAGE && approved);
  const lacking = unresolved.filter(({ extension }) => extension === refKey(review));
  const notices = (
    <>
      {lacking.map((each) => (
        <Lacking key={each.requires} {...each} />
      ))}
      <PackageTick ticks={ticks} />
    </>
  );
  return (
    <div className="panel-scroll">
      <ReviewHeader
        subject={review}
        status={selection && <SelectionBadge state={selection.state} />}
      />
      <ReviewBody
        review={review}
        service={isSealed ? { state: "active" } : UNDER_REVIEW}
        controls={ticks.controls}
        notices={notices}
      />
    </div>
  );
}
