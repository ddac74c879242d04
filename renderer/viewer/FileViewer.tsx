import { Binary, File, SquareTerminal } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { revealOnOneLine } from "../../shared/hidden-text.ts";
import type { FileContent, ReviewedFile } from "../../shared/review.ts";
import { byteSize } from "../../shared/wording.ts";
import { call } from "../state/bridge.ts";
import { useReply } from "../state/use-reply.ts";
import { Badge } from "../ui/Badge.tsx";
import { EmptyState } from "../ui/EmptyState.tsx";
import { Hash } from "../ui/Hash.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { Replied } from "../ui/Replied.tsx";
import type { Target } from "./code-pages.ts";
import { TextView } from "./TextView.tsx";
import "./FileViewer.css";

interface ContentProps {
  file: ReviewedFile;
  content: FileContent;
  target?: Target;
}

function Content({ file, content, target }: ContentProps): ReactNode {
  if (content.type === "binary") {
    return (
      <div className="panel-scroll">
        <EmptyState
          icon={Binary}
          title="This file is not text"
          text="The digest covers it, but it cannot be read here. Compare its SHA-256 with a source that you trust."
        >
          <Hash value={file.sha256} name="file hash" />
        </EmptyState>
      </div>
    );
  }
  if (content.text === "") {
    return <EmptyState icon={File} title="This file is empty" text="There is nothing to read." />;
  }
  const label = `Contents of ${revealOnOneLine(file.path)}`;
  return <TextView label={label} path={file.path} text={content.text} target={target} />;
}

interface FileViewerProps {
  digest: string;
  file: ReviewedFile;
  isManifest: boolean;
  target?: Target;
}

export function FileViewer({ digest, file, isManifest, target }: FileViewerProps): ReactNode {
  const { path } = file;
  const reply = useReply(useCallback(() => call("readFile", { digest, path }), [digest, path]));
  const content = reply.step === "ready" ? reply.value : undefined;
  return (
    <div className="file-viewer">
      <div className="file-viewer-header cluster">
        <code>
          <PackageText text={path} />
        </code>
        {isManifest && <Badge tone="info">Original manifest</Badge>}
        {file.executable && (
          <Badge tone="warning" icon={SquareTerminal}>
            Executable
          </Badge>
        )}
        {content?.type === "text" && content.text.includes("\r\n") && <Badge>CRLF</Badge>}
        <span className="faint">{byteSize(file.size)}</span>
      </div>
      <Replied reply={reply} waiting="Reading the file…">
        {(value) => <Content file={file} content={value} target={target} />}
      </Replied>
    </div>
  );
}
