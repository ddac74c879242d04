import type { ReactNode } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { TrustedPublisher } from "../../shared/workspace.ts";
import { attempt } from "../state/attempt.ts";
import { showToast } from "../state/toast-store.ts";
import { Button } from "../ui/Button.tsx";
import { Hash } from "../ui/Hash.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Section } from "../ui/Section.tsx";
import { formatDay } from "./dates.ts";

async function revoke({ fingerprint, name }: TrustedPublisher): Promise<void> {
  const outcome = await attempt("revokePublisher", { fingerprint });
  if (outcome.ok) {
    showToast({ tone: "info", message: `The key of ${name} is no longer trusted.` });
  }
}

export function Publishers({ publishers }: { publishers: TrustedPublisher[] }): ReactNode {
  return (
    <Section heading="h2" title="Trusted publishers">
      <ul className="card card-rows">
        {publishers.map((publisher) => (
          <li key={publisher.fingerprint} className="stack">
            <div className="card-row">
              <div className="card-row-main">
                <strong>
                  <PackageText text={publisher.name} />
                </strong>
                <p className="faint">Trusted on {formatDay(publisher.trustedAt)}</p>
              </div>
              <Button
                size="small"
                label={`Revoke ${revealOnOneLine(publisher.name)}`}
                onClick={() => revoke(publisher)}
              >
                Revoke
              </Button>
            </div>
            <Hash value={publisher.fingerprint} name="fingerprint" />
          </li>
        ))}
        {publishers.length === 0 && (
          <li className="soft">None yet. Enabling a signed plugin asks you to trust its key.</li>
        )}
      </ul>
    </Section>
  );
}
