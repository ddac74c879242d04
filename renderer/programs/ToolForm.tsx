import { type ReactNode, useState } from "react";
import type { ExtensionRef } from "../../shared/extension.ts";
import type { ToolDefinition } from "../../shared/runtime.ts";
import { FormField } from "../ui/FormField.tsx";
import { LongList } from "../ui/LongList.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { type Segment, Segments } from "../ui/Segments.tsx";
import { RunForm } from "./RunForm.tsx";
import type { Answers } from "./runnable.ts";
import { inputOf, type ToolField, toolFields } from "./tool-fields.ts";
import "../ui/Field.css";

type Editor = "fields" | "json";

const EDITORS: Segment<Editor>[] = [
  { value: "fields", label: "Fields" },
  { value: "json", label: "JSON" },
];

function Terms({ field: { type, required } }: { field: ToolField }): ReactNode {
  return (
    <span className="faint">
      <PackageText text={`${type}, ${required ? "required" : "optional"}`} />
    </span>
  );
}

export function ToolForm({
  target,
  tool,
}: {
  target: ExtensionRef;
  tool: ToolDefinition;
}): ReactNode {
  const [editor, setEditor] = useState<Editor>("fields");
  const [answers, setAnswers] = useState<Answers>({});
  // The JSON follows the fields until it is edited.
  const [json, setJson] = useState<string>();
  const fields = toolFields(tool.inputSchema);
  const fromFields = inputOf(fields, answers);
  const input = editor === "json" ? (json ?? fromFields) : fromFields;
  return (
    <RunForm
      target={target}
      description={tool.description ?? ""}
      invocation={{ tool: tool.name, input }}
    >
      <div className="cluster">
        <Segments
          label="Give the input as"
          segments={EDITORS}
          value={editor}
          onChange={setEditor}
        />
      </div>
      {editor === "json" ? (
        <textarea
          className="code-field"
          aria-label="Input, as JSON"
          spellCheck={false}
          maxLength={1_000_000}
          value={input}
          onChange={(event) => setJson(event.target.value)}
        />
      ) : (
        <LongList className="stack" items={fields}>
          {(field, index) => (
            <FormField
              label={field.name}
              marks={<Terms field={field} />}
              help={field.description}
              choices={field.type === "boolean" ? ["true", "false"] : undefined}
              value={answers[index] ?? ""}
              onChange={(text) => setAnswers({ ...answers, [index]: text })}
            />
          )}
        </LongList>
      )}
    </RunForm>
  );
}
