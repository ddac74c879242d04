import {
  type CallToolResult,
  type Client,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import { Refusal } from "../../../../shared/failure.ts";
import type { ListedTool } from "./definitions.ts";
import { CALL_SILENCE_MS, CALL_TOTAL_MS } from "./limits.ts";
import type { Supervisor } from "./supervisor.ts";

const UNAUTHORIZED = [401, 403];

/** Ends the connection over a status that says nothing about any one tool. */
export function failForStatus(error: SdkHttpError, supervisor: Supervisor): void {
  supervisor.log.add(error.message.replace(/[\r\n]/g, " "));
  const hint = UNAUTHORIZED.includes(error.status)
    ? "Check its credentials. Plugseal sends headers, and cannot sign in through a browser."
    : undefined;
  supervisor.fail(`answered with HTTP ${error.status}.`, hint);
}

/** One bounded call with a redacted result. A server that lets it time out is stopped. */
export async function callTool(
  client: Client,
  supervisor: Supervisor,
  tool: ListedTool["original"],
  input: Record<string, unknown>,
  signal: AbortSignal | undefined,
): Promise<CallToolResult> {
  try {
    const result = await client.callTool(
      { name: tool.name, arguments: input },
      {
        toolDefinition: tool,
        signal,
        timeout: CALL_SILENCE_MS,
        maxTotalTimeout: CALL_TOTAL_MS,
        resetTimeoutOnProgress: true,
        // Without a listener, the server is not asked for progress.
        onprogress: () => {},
      },
    );
    return supervisor.redactor.result(result);
  } catch (error) {
    if (signal?.aborted) {
      throw new Refusal("cancelled", "The call was cancelled.", "Call the tool again if need be.");
    }
    if (error instanceof SdkHttpError) {
      failForStatus(error, supervisor);
    } else if (error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout) {
      const limits = `${CALL_SILENCE_MS / 1000} seconds of silence, ${CALL_TOTAL_MS / 60_000} minutes in all`;
      supervisor.fail(`was stopped, as it did not answer a call in time (${limits}).`);
    }
    supervisor.assertRunning();
    throw new Refusal(
      "tool-failed",
      `The call failed: ${supervisor.describe(error)}`,
      "Check the input against the tool's schema, and read the server's log.",
    );
  } finally {
    supervisor.startCounting();
  }
}
