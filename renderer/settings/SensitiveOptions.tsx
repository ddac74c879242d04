import { type ReactNode, useCallback } from "react";
import type { Installed } from "../../shared/workspace.ts";
import { refOf } from "../extensions/actions.ts";
import { CredentialForm } from "../servers/CredentialForm.tsx";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { LongList } from "../ui/LongList.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";

export function SensitiveOptions({ row }: { row: Installed }): ReactNode {
  const { kind, id } = row;
  const request = useCallback(() => call("listCredentials", { kind, id }), [kind, id]);
  const reply = useReply(request, row);
  return (
    <Replied reply={reply} waiting="Reading its options…">
      {(credentials) => {
        // An option has one value, however many servers use it.
        const fields = credentials.filter(
          (field) =>
            field.secret &&
            field.option !== undefined &&
            field === credentials.find(({ option }) => option === field.option),
        );
        return (
          fields.length > 0 && (
            <Section
              title="Sensitive options"
              note="Stored encrypted, and given only to this plugin."
            >
              <LongList className="card card-rows" items={fields} keyOf={({ name }) => name}>
                {(field) => (
                  <CredentialForm
                    target={{ ref: refOf(row), server: field.server }}
                    field={field}
                  />
                )}
              </LongList>
            </Section>
          )
        );
      }}
    </Replied>
  );
}
