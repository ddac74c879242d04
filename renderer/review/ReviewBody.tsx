import { Tabs } from "radix-ui";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Review } from "../../shared/review.ts";
import { formatNumber } from "../../shared/wording.ts";
import { hasAnythingToRun } from "../programs/runnable.ts";
import { forgetWantedTab, type TabName } from "../state/navigation-store.ts";
import { Tab, TabsRoot } from "../ui/Tabs.tsx";
import { ChangesTab } from "./ChangesTab.tsx";
import { ContributionsTab } from "./ContributionsTab.tsx";
import type { BoundaryControls, FilePlace, Service } from "./controls.ts";
import { FilesTab } from "./FilesTab.tsx";
import { useFindingSteps } from "./files/use-finding-steps.ts";
import { IntegrityTab } from "./IntegrityTab.tsx";
import { LocalEditsTab } from "./LocalEditsTab.tsx";
import { OriginWarnings } from "./OriginWarnings.tsx";
import { OverviewTab } from "./overview/OverviewTab.tsx";
import { useReviewKeys } from "./review-keys.ts";
import { SignatureAlerts } from "./SignatureAlerts.tsx";
import { ViewsTab } from "./ViewsTab.tsx";
import "./ReviewBody.css";

interface Page {
  name: TabName;
  count?: number;
  content: ReactNode;
}

interface ReviewBodyProps {
  review: Review;
  service: Service;
  controls?: BoundaryControls;
  notices?: ReactNode;
  /** The tabs that only an installed plugin has. Each shows if the plugin has a use for it. */
  servers?: ReactNode;
  run?: ReactNode;
  settings?: ReactNode;
  /** Where an installed extension lives, relative to its workspace. */
  location?: string;
  /** The offer to sign a review, which only an installed extension has. */
  signing?: ReactNode;
  /** The tab that a hint has led to. */
  wantedTab?: TabName;
}

/** Give it the digest as its key: other bytes start a new review, on its first tab. */
export function ReviewBody(props: ReviewBodyProps): ReactNode {
  const { review, service, controls, notices, servers, run, settings, location, signing } = props;
  const [chosen, setChosen] = useState<string>();
  const [place, setPlace] = useState<FilePlace>({ path: review.manifestPath });
  const body = useRef<HTMLDivElement>(null);
  const filesTrigger = useRef<HTMLButtonElement>(null);
  const { changes, localEdits, contributions, files } = review;
  const hasServers = contributions.some(({ kind }) => kind === "mcp");
  const canRun = hasAnythingToRun(review);
  const hasSettings = (review.options ?? review.settings ?? []).length > 0;
  const views = contributions.filter((contribution) => contribution.kind === "view");

  const { wantedTab } = props;
  useEffect(() => {
    if (wantedTab !== undefined) {
      setChosen(wantedTab);
      forgetWantedTab();
    }
  }, [wantedTab]);

  // The tabs share one scroller, and each should be read from its top.
  function choose(name: string): void {
    const tabsTop = body.current?.firstElementChild?.getBoundingClientRect().top ?? 0;
    if (body.current !== null && body.current.getBoundingClientRect().top < tabsTop) {
      body.current.scrollIntoView();
    }
    setChosen(name);
  }

  function openFile(next: FilePlace): void {
    setPlace(next);
    choose("Files");
    // The link that had the focus leaves the page with its tab.
    filesTrigger.current?.focus();
  }

  const steps = useFindingSteps(review, place);
  useReviewKeys(body, {
    find(): void {
      // The search box has to be in the page before it can take the focus.
      flushSync(() => choose("Files"));
      const input = body.current?.querySelector<HTMLInputElement>("[data-searches=package]");
      input?.focus();
      input?.select();
    },
    stepFinding: (direction) => steps.step(direction, chosen === "Files" ? setPlace : openFile),
  });

  const common = { review, service, controls, openFile };
  const candidates: (Page | undefined)[] = [
    changes && {
      name: "Changes",
      // Where only a server's packages change, no file does.
      count: changes.files.length || changes.newBoundaries.length,
      content: <ChangesTab {...common} changes={changes} />,
    },
    localEdits && {
      name: "Edits",
      content: <LocalEditsTab digest={review.digest} files={localEdits} />,
    },
    { name: "Overview", content: <OverviewTab {...common} location={location} /> },
    {
      name: "Contributions",
      count: contributions.length,
      content: <ContributionsTab {...common} />,
    },
    servers && hasServers ? { name: "Servers", content: servers } : undefined,
    run && canRun ? { name: "Run", content: run } : undefined,
    settings && hasSettings ? { name: "Settings", content: settings } : undefined,
    views.length > 0
      ? { name: "Views", content: <ViewsTab {...common} views={views} /> }
      : undefined,
    {
      name: "Files",
      count: files.length,
      content: <FilesTab review={review} place={place} steps={steps} onSelect={setPlace} />,
    },
    { name: "Integrity", content: <IntegrityTab review={review} signing={signing} /> },
  ];
  const tabs = candidates.filter((tab) => tab !== undefined);
  const current = tabs.find(({ name }) => name === chosen) ?? tabs[0];

  return (
    <>
      <div className="review-notices stack">
        <SignatureAlerts review={review} />
        {review.origin && <OriginWarnings origin={review.origin} />}
        {notices}
      </div>
      <TabsRoot ref={body} className="review-body" value={current?.name} onValueChange={choose}>
        <Tabs.List className="review-tabs" aria-label="Review">
          {tabs.map(({ name, count }) => (
            <Tab key={name} ref={name === "Files" ? filesTrigger : undefined} value={name}>
              {name}
              {count !== undefined && <span className="review-count">{formatNumber(count)}</span>}
            </Tab>
          ))}
        </Tabs.List>
        {tabs.map(({ name, content }) => (
          <Tabs.Content key={name} className="review-tab" value={name}>
            {content}
          </Tabs.Content>
        ))}
      </TabsRoot>
    </>
  );
}
