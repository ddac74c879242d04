import { type ReactNode, useState } from "react";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { ProgramCommand } from "../../shared/program.ts";
import { FormField } from "../ui/FormField.tsx";
import { LongList } from "../ui/LongList.tsx";
import { RunForm } from "./RunForm.tsx";
import { type Answers, wordsOf } from "./runnable.ts";

interface CommandFormProps {
  target: ExtensionRef;
  command: ProgramCommand;
}

export function CommandForm({ target, command }: CommandFormProps): ReactNode {
  const [answers, setAnswers] = useState<Answers>({});
  const invocation = { command: command.name, words: wordsOf(command, answers) };
  return (
    <RunForm target={target} description={command.description} invocation={invocation}>
      {command.args.length > 0 && (
        <LongList className="stack" items={command.args}>
          {(argument, index) => (
            <FormField
              label={argument.name}
              marks={<span className="faint">{argument.required ? "required" : "optional"}</span>}
              help={argument.description}
              placeholder={argument.default && `Default: ${argument.default}`}
              value={answers[index] ?? ""}
              onChange={(text) => setAnswers({ ...answers, [index]: text })}
            />
          )}
        </LongList>
      )}
    </RunForm>
  );
}
