import { type ReactNode, useState } from "react";
import type { ExtensionKind } from "../../shared/extension.ts";
import type { Program } from "../../shared/program.ts";
import { Badge } from "../ui/Badge.tsx";
import { PackageText } from "../ui/PackageText.tsx";
import { KINDS } from "./kinds.ts";
import "./ReviewHeader.css";

const SHORT_DESCRIPTION = 220;
/** Each takes the room of two Latin letters. */
const WIDE_LETTERS = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu;

/** What both a list's row and a full review can say of an extension. */
interface Subject {
  kind: ExtensionKind;
  id: string;
  name: string;
  description: string;
  version?: string;
  publisher?: string;
  publisherTrusted?: boolean;
  formatLabel?: string;
  program?: Program;
  derived?: ("name" | "description")[];
}

function Description({ text, isDerived }: { text: string; isDerived: boolean }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const wide = text.slice(0, SHORT_DESCRIPTION / 2).match(WIDE_LETTERS)?.length ?? 0;
  const room = SHORT_DESCRIPTION - wide;
  const isLong = text.length > room;
  const start = text.slice(0, room).replace(/\s\S{0,30}$/, "");
  return (
    <p className="review-description">
      <PackageText text={isLong && !isWhole ? `${start}…` : text} />{" "}
      {isLong && (
        <button type="button" className="link" onClick={() => setWhole(!isWhole)}>
          {isWhole ? "Show less" : "Show all"}
        </button>
      )}{" "}
      {isDerived && <Badge>Description derived from the text</Badge>}
    </p>
  );
}

interface ReviewHeaderProps {
  subject: Subject;
  status?: ReactNode;
  actions?: ReactNode;
}

export function ReviewHeader({ subject, status, actions }: ReviewHeaderProps): ReactNode {
  const { kind, id, name, description, version, publisher, formatLabel, derived = [] } = subject;
  const Icon = KINDS[kind].icon;
  const byline = subject.publisherTrusted ? `by ${publisher}` : `by ${publisher} (unverified)`;
  const namesake = subject.program?.type === "module" ? "path" : "folder";
  const facts = [id !== name && id, version && `v${version}`, formatLabel, publisher && byline];
  return (
    <div className="review-header">
      <span className="review-icon">
        <Icon />
      </span>
      <div className="cluster">
        <h2>
          <PackageText text={name} />
        </h2>
        {status}
        {derived.includes("name") && <Badge>Name derived from the {namesake}</Badge>}
      </div>
      <div className="review-actions">{actions}</div>
      <p className="review-facts faint">
        <PackageText text={facts.filter(Boolean).join(" · ")} />
      </p>
      {description !== "" && (
        <Description text={description} isDerived={derived.includes("description")} />
      )}
    </div>
  );
}
