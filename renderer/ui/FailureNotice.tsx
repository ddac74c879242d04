import { RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import type { Failure } from "../../shared/failure.ts";
import { hintText } from "../../shared/hint.ts";
import { count } from "../../shared/wording.ts";
import { Button } from "./Button.tsx";
import { NextStep } from "./NextStep.tsx";
import { Notice } from "./Notice.tsx";
import { PackageText } from "./PackageText.tsx";
import { ProblemList } from "./ProblemList.tsx";

interface FailureNoticeProps {
  error: Failure;
  onRetry?: () => void;
}

export function FailureNotice({ error, onRetry }: FailureNoticeProps): ReactNode {
  const { message, hint, problems = [] } = error;
  // A failure's message and hint often only repeat its first problem.
  const [first] = problems;
  const isRepeated = first !== undefined && message.includes(first.message);
  const title = isRepeated ? `${count(problems.length, "problem")} to fix` : message;
  return (
    <Notice tone="danger" title={<PackageText text={title} />}>
      {hintText(hint) !== hintText(first?.fix ?? "") && (
        <p>
          <NextStep hint={hint} />
        </p>
      )}
      {problems.length > 0 && <ProblemList problems={problems} />}
      {onRetry && (
        <div>
          <Button size="small" icon={RotateCcw} onClick={onRetry}>
            Try again
          </Button>
        </div>
      )}
    </Notice>
  );
}
