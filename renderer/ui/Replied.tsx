import type { ReactNode } from "react";
import type { Reply } from "../state/use-reply.ts";
import { FailureNotice } from "./FailureNotice.tsx";
import { Loading } from "./Loading.tsx";
import "./Panel.css";

interface UnansweredProps {
  reply: Exclude<Reply<unknown>, { step: "ready" }>;
  waiting: string;
}

export function Unanswered({ reply, waiting }: UnansweredProps): ReactNode {
  if (reply.step === "loading") {
    return <Loading>{waiting}</Loading>;
  }
  return (
    <div className="panel-padding">
      <FailureNotice error={reply.error} onRetry={reply.retry} />
    </div>
  );
}

interface RepliedProps<Value> {
  reply: Reply<Value>;
  waiting: string;
  children: (value: Value) => ReactNode;
}

export function Replied<Value>({ reply, waiting, children }: RepliedProps<Value>): ReactNode {
  if (reply.step === "ready") {
    return children(reply.value);
  }
  return <Unanswered reply={reply} waiting={waiting} />;
}
