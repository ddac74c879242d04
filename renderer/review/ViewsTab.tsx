import { Bot, SquareSlash } from "lucide-react";
import type { ReactNode } from "react";
import type { Contribution, ViewContribution, ViewElement } from "../../shared/extension.ts";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { Review } from "../../shared/review.ts";
import { addToComposer } from "../composer/composer-store.ts";
import { type Draftable, draftOf } from "../composer/drafts.ts";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Fact } from "../ui/Facts.tsx";
import { Notice, TONE_ICONS } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import type { Service } from "./controls.ts";
import "./ViewsTab.css";

interface ElementProps {
  element: ViewElement;
  /** What its buttons may draft from. Empty while the plugin is not in service. */
  available: Contribution[];
}

function findTarget(
  available: Contribution[],
  kind: Draftable["kind"],
  name: string,
): Draftable | undefined {
  return available.find((item): item is Draftable => item.kind === kind && item.name === name);
}

function ViewItem({ element, available }: ElementProps): ReactNode {
  switch (element.type) {
    case "text":
      return (
        <p>
          <PackageText layout="prose" text={element.text} />
        </p>
      );
    case "key_value":
      return (
        <dl>
          <Fact label={<PackageText text={element.label} />}>
            <PackageText text={element.value} />
          </Fact>
        </dl>
      );
    case "badge":
      return (
        <div>
          <Badge tone={element.tone} icon={TONE_ICONS[element.tone]}>
            <PackageText text={element.text} />
          </Badge>
        </div>
      );
    case "command":
    case "agent": {
      const name = element.type === "command" ? element.command : element.agent;
      const target = findTarget(available, element.type, name);
      return (
        <Button
          icon={element.type === "command" ? SquareSlash : Bot}
          disabled={target === undefined}
          onClick={() => target && addToComposer(draftOf(target))}
        >
          <PackageText text={element.label} />
        </Button>
      );
    }
  }
}

interface ViewsTabProps {
  review: Review;
  views: ViewContribution[];
  service: Service;
}

export function ViewsTab({ review, views, service }: ViewsTabProps): ReactNode {
  const available = service.state === "active" ? review.contributions : [];
  return (
    <div className="sections views-tab">
      {service.state === "inactive" && (
        <Notice tone="neutral" title="Views are inactive">
          <p>{service.reason}</p>
        </Notice>
      )}
      {views.map(({ name, title, elements }) => (
        <section key={name} className="view card" aria-label={revealOnOneLine(title)}>
          <div className="view-header card-row">
            <h3 className="card-row-main">
              <PackageText text={title} />
            </h3>
            <span className="faint">Written by the plugin</span>
          </div>
          <div className="view-elements">
            {elements.map((element, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: elements have no id, and never move
              <ViewItem key={index} element={element} available={available} />
            ))}
          </div>
        </section>
      ))}
      {service.state === "active" && (
        <p className="faint">A button adds a draft to the Composer. Nothing is sent or run.</p>
      )}
    </div>
  );
}
