import { FileInput, FolderInput } from "lucide-react";
import type { ReactNode } from "react";
import { useReviews } from "../decide/review-store.ts";
import { useFetches } from "../state/fetch-store.ts";
import { Button } from "../ui/Button.tsx";
import { Loading } from "../ui/Loading.tsx";
import { shortcutLabel } from "../ui/shortcut.ts";
import { chooseImport } from "./import-store.ts";

export function ImportButtons(): ReactNode {
  const isReading = useReviews(({ step }) => step === "reading");
  const isFetching = useFetches(({ running }) => running.length > 0);
  return (
    <>
      {isReading && !isFetching && <Loading>Reading…</Loading>}
      <Button
        icon={FileInput}
        title={`A .zip, .tar.gz or .mcpb, a SKILL.md, or a plugin's manifest or script (${shortcutLabel({ key: "I" })})`}
        disabled={isReading}
        onClick={() => chooseImport("file")}
      >
        Import file
      </Button>
      <Button
        icon={FolderInput}
        title={`With its scripts and references (${shortcutLabel({ key: "I", shift: true })})`}
        disabled={isReading}
        onClick={() => chooseImport("folder")}
      >
        Import folder
      </Button>
    </>
  );
}
