import { Server } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { Boundary } from "../../shared/review.ts";
import type { CredentialStatus } from "../../shared/runtime.ts";
import type { Installed } from "../../shared/workspace.ts";
import { approveParts, refOf } from "../extensions/actions.ts";
import { AccessForm, canChangeAccess } from "../review/AccessForm.tsx";
import { BoundaryDetails, BoundaryState } from "../review/BoundaryDetails.tsx";
import type { Service } from "../review/controls.ts";
import { Button } from "../ui/Button.tsx";
import { LongList } from "../ui/LongList.tsx";
import { Notice } from "../ui/Notice.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { CredentialForm } from "./CredentialForm.tsx";
import { SignInSection } from "./SignInSection.tsx";
import { TestSection } from "./TestSection.tsx";

interface ServerSectionProps {
  row: Installed;
  digest: string;
  boundary: Boundary;
  service: Service;
  /** Of all the plugin's servers. */
  credentials: CredentialStatus[];
}

function WhyIdle({ row, digest, boundary, service }: ServerSectionProps): ReactNode {
  if (service.state === "inactive") {
    return (
      <Notice tone="neutral" title="Servers cannot start">
        <p>{service.reason}</p>
      </Notice>
    );
  }
  const approve = (
    <Button onClick={() => approveParts(row, digest, [boundary])}>Approve server</Button>
  );
  return (
    <Notice tone="info" title="It cannot start until you approve it" action={approve}>
      <p>
        <PackageText text={boundary.summary} />
      </p>
    </Notice>
  );
}

export function ServerSection(props: ServerSectionProps): ReactNode {
  const { row, digest, boundary, service, credentials } = props;
  const { confinement } = boundary;
  const headingId = useId();
  const target = { ref: refOf(row), server: boundary.id.slice("mcp:".length) };
  const fields = credentials.filter(({ server }) => server === target.server);
  // A failure for want of a credential is out of date once one is saved.
  const setCount = fields.filter(({ set }) => set).length;
  const canStart = boundary.approved && service.state === "active";
  return (
    <section className="server" aria-labelledby={headingId}>
      <div className="stack">
        <div className="server-title cluster">
          <Server />
          <h3 id={headingId}>
            <PackageText text={target.server} />
          </h3>
          <BoundaryState boundary={boundary} service={service} />
        </div>
        <BoundaryDetails boundary={boundary} />
        {!canStart && <WhyIdle {...props} />}
      </div>
      {service.state === "active" && confinement && canChangeAccess(confinement) && (
        <Section
          heading="h4"
          repeats
          title="Access"
          note="A change approves the server anew, and restarts it."
        >
          <AccessForm
            confinement={confinement}
            onAsk={(access) => approveParts(row, digest, [{ ...boundary, access }])}
          />
        </Section>
      )}
      {fields.length > 0 && (
        <Section
          heading="h4"
          repeats
          title="Credentials"
          note="Stored encrypted, and given only to this server."
        >
          <LongList className="card card-rows" items={fields}>
            {(field) => <CredentialForm target={target} field={field} />}
          </LongList>
        </Section>
      )}
      <SignInSection target={target} canStart={canStart} revision={row} />
      {canStart && <TestSection key={setCount} target={target} />}
    </section>
  );
}
