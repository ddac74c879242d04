import type { ReactNode } from "react";
import { PackageText } from "../ui/PackageText.tsx";
import type { FilePlace, OpenFile } from "./controls.ts";

export function FileLink({ place, openFile }: { place: FilePlace; openFile: OpenFile }): ReactNode {
  const { path, line } = place;
  return (
    <button type="button" className="link" onClick={() => openFile(place)}>
      <code>
        <PackageText text={line === undefined ? path : `${path}:${line}`} />
      </code>
    </button>
  );
}
