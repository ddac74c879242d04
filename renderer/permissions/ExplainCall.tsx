import { type ReactNode, type SubmitEvent, useCallback, useState } from "react";
import { hintText } from "../../shared/hint.ts";
import {
  type CallQuery,
  OPERATION_TYPES,
  type PermissionsOverview,
  type Verdict,
} from "../../shared/permissions.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Button } from "../ui/Button.tsx";
import { FailureNotice } from "../ui/FailureNotice.tsx";
import { NextStep } from "../ui/NextStep.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { Select } from "../ui/Select.tsx";
import { RuleRow } from "./RuleRow.tsx";

const OPERATIONS: Record<CallQuery["type"], { label: string; placeholder: string }> = {
  read: { label: "Read a file", placeholder: "A path, such as src/index.ts" },
  edit: { label: "Edit a file", placeholder: "A path, such as src/index.ts" },
  bash: { label: "Run a command", placeholder: "A command, such as git push" },
  skill: { label: "Load a skill", placeholder: "The skill's name" },
  mcp: {
    label: "Call a server's tool",
    placeholder: "Plugin, server and tool, with spaces between",
  },
  connect: { label: "Connect to a URL", placeholder: "https://example.com/mcp" },
};

const OUTCOMES: Record<Verdict, string> = {
  allow: "It would go ahead.",
  ask: "You would be asked.",
  deny: "It would be refused.",
};

/** Asked again whenever the rules are read again, so that an answer is never out of date. */
function Answer({
  query,
  overview,
}: {
  query: CallQuery;
  overview: PermissionsOverview;
}): ReactNode {
  const request = useCallback(() => call("explainCall", query), [query]);
  const reply = useReply(request, overview);
  if (reply.step !== "ready") {
    return reply.step === "failed" && <FailureNotice error={reply.error} />;
  }
  const { verdict, rule, reason, remedy } = reply.value;
  return (
    <div className="card card-rows">
      <div role="status">
        <strong>{OUTCOMES[verdict]}</strong>
        <p className="soft">
          <PackageText text={reason} />
        </p>
        {remedy && (
          <p className="soft">
            <NextStep hint={remedy} />
            {hintText(remedy).includes("[permission.") && (
              <>
                <br />
                Add rule, below, writes to that file for you.
              </>
            )}
          </p>
        )}
      </div>
      <RuleRow rule={rule} />
    </div>
  );
}

export function ExplainCall({ overview }: { overview: PermissionsOverview }): ReactNode {
  const [query, setQuery] = useState<CallQuery>({ type: "bash", subject: "" });
  const [asked, setAsked] = useState<CallQuery>();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    setAsked(query);
  }

  return (
    <Section heading="h2" title="What would happen to this call?" note="Nothing is run.">
      <form className="rule-form" onSubmit={submit}>
        <Select
          label="Operation"
          options={OPERATION_TYPES.map((value) => ({ value, label: OPERATIONS[value].label }))}
          value={query.type}
          onChange={(type) => setQuery({ ...query, type })}
        />
        <span className="field card-row-main">
          <input
            aria-label="Call"
            placeholder={OPERATIONS[query.type].placeholder}
            spellCheck={false}
            maxLength={4096}
            required
            value={query.subject}
            onChange={(event) => setQuery({ ...query, subject: event.target.value })}
          />
        </span>
        <Button>Check</Button>
      </form>
      {asked === query && <Answer query={query} overview={overview} />}
    </Section>
  );
}
