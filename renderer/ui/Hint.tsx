import type { ReactNode } from "react";
import { inWindowWords } from "./in-window-words.ts";
import { PackageText } from "./PackageText.tsx";

function Sentences({ text }: { text: string }): ReactNode {
  // Splitting on a group leaves what was in backticks at the odd places.
  return text.split(/`([^`]+)`/).map((part, index) => {
    const Tag = index % 2 === 1 ? "code" : "span";
    return (
      // biome-ignore lint/suspicious/noArrayIndexKey: the parts of one text never move
      <Tag key={index}>
        <PackageText text={part} />
      </Tag>
    );
  });
}

/**
 * A next step that the engine wrote, for someone with no terminal open. Lines after the first are
 * something to copy, such as a rule, and stay as they are.
 */
export function Hint({ text }: { text: string }): ReactNode {
  const [first = "", ...toCopy] = text.split("\n");
  return (
    <>
      <Sentences text={inWindowWords(first)} />
      {toCopy.length > 0 && (
        <code>
          <PackageText layout="exact" text={`\n${toCopy.join("\n")}`} />
        </code>
      )}
    </>
  );
}
