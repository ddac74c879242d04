import { type ReactNode, useCallback } from "react";
import type { Installed } from "../../shared/workspace.ts";
import { refOf } from "../extensions/actions.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { LongList } from "../ui/LongList.tsx";
import { Replied } from "../ui/Replied.tsx";
import { Section } from "../ui/Section.tsx";
import { SensitiveOptions } from "./SensitiveOptions.tsx";
import { SettingForm } from "./SettingForm.tsx";

export function SettingsTab({ row }: { row: Installed }): ReactNode {
  const { kind, id } = row;
  const request = useCallback(() => call("listSettings", { kind, id }), [kind, id]);
  const reply = useReply(request, row);
  return (
    <Replied reply={reply} waiting="Reading its settings…">
      {(settings) => (
        <div className="sections">
          {settings.length > 0 && (
            <Section title="Settings" note="For this workspace. Not encrypted, so not for secrets.">
              <LongList className="card card-rows" items={settings} keyOf={({ key }) => key}>
                {(setting) => <SettingForm target={refOf(row)} setting={setting} />}
              </LongList>
            </Section>
          )}
          <SensitiveOptions row={row} />
        </div>
      )}
    </Replied>
  );
}
