import { CircleCheck, SquarePen } from "lucide-react";
import type { ReactNode } from "react";
import type { BuiltInSkill } from "../../shared/discovery.ts";
import { addToComposer } from "../composer/composer-store.ts";
import { ReviewHeader } from "../review/ReviewHeader.tsx";
import { ActionBar } from "../ui/ActionBar.tsx";
import { Badge } from "../ui/Badge.tsx";
import { Button } from "../ui/Button.tsx";
import { Section } from "../ui/Section.tsx";
import { TextView } from "../viewer/TextView.tsx";
import "./BuiltInDetail.css";

function Example({ text }: { text: string }): ReactNode {
  return (
    <li className="card-row">
      <p className="card-row-main">{text}</p>
      <Button
        size="small"
        icon={SquarePen}
        label={`Add to Composer: ${text}`}
        onClick={() => addToComposer(text)}
      >
        Add
      </Button>
    </li>
  );
}

export function BuiltInDetail({ skill }: { skill: BuiltInSkill }): ReactNode {
  const { name, instructions, examples } = skill;
  const status = (
    <Badge tone="success" icon={CircleCheck}>
      Built-in
    </Badge>
  );
  return (
    <>
      <div className="panel-scroll">
        <ReviewHeader subject={{ ...skill, kind: "skill" }} status={status} />
        <div className="sections panel-padding">
          <Section title="Example prompts" note="Each is added to your draft. Nothing is sent.">
            <ul className="card card-rows">
              {examples.map((text) => (
                <Example key={text} text={text} />
              ))}
            </ul>
          </Section>
          <Section title="Instructions">
            <div className="built-in-instructions card">
              <TextView label={`Instructions of ${name}`} text={instructions} />
            </div>
          </Section>
        </div>
      </div>
      <ActionBar summary="Ships with Plugseal. It needs no import or approval.">
        <Button icon={SquarePen} onClick={() => addToComposer(instructions)}>
          Add instructions to Composer
        </Button>
      </ActionBar>
    </>
  );
}
