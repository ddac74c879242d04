import { Play } from "lucide-react";
import type { ReactNode } from "react";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { ModuleReport } from "../../shared/modules.ts";
import { count } from "../../shared/wording.ts";
import { call } from "../state/bridge.ts";
import { useAction } from "../state/use-action.ts";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { TextView } from "../viewer/TextView.tsx";
import { ToolRunner } from "./ToolRunner.tsx";
import "../servers/ServersTab.css";

function Offered({ target, report }: { target: ExtensionRef; report: ModuleReport }): ReactNode {
  if (report.state === "failed") {
    return <FailureNotice error={report.error} />;
  }
  if (report.state === "off") {
    return (
      <Notice tone="neutral" title="It is switched off">
        <PackageText text={report.reason} />
      </Notice>
    );
  }
  const { moduleId, kind, tools, prompt } = report;
  return (
    <>
      <p>
        <PackageText
          text={`${moduleId} is a ${kind} plugin, with ${count(tools.length, "tool")}.`}
        />
      </p>
      <ToolRunner target={target} tools={tools} />
      {prompt !== "" && (
        <Section title="Prompt" note="What all your modules together tell your agent.">
          <div className="server-output card">
            <TextView label="Prompt" text={prompt} />
          </div>
        </Section>
      )}
    </>
  );
}

/** Opening the tab must not run code, and only running a module tells what it offers. */
export function ModuleRunner({ target }: { target: ExtensionRef }): ReactNode {
  const [action, follow] = useAction<ModuleReport>();
  const isLoading = action.step === "working";
  return (
    <>
      <div className="card-row">
        <Button icon={Play} disabled={isLoading} onClick={() => follow(call("loadModule", target))}>
          {isLoading ? "Setting up…" : "Show what it adds"}
        </Button>
        <p className="card-row-main soft">This runs the setup of your approved modules.</p>
      </div>
      {action.step === "failed" && <FailureNotice error={action.error} />}
      {action.step === "done" && <Offered target={target} report={action.value} />}
    </>
  );
}
