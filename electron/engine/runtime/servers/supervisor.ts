import { Refusal } from "../../../../shared/failure.ts";
import { type Hint, hintText, suggest } from "../../../../shared/hint.ts";
import type { Decision } from "../../../../shared/permissions.ts";
import { refKey } from "../../../../shared/workspace.ts";
import type { Server } from "../../trust/approved.ts";
import { confinementHint, endingHint } from "./confinement.ts";
import { FLOOD_LINES, FLOOD_MS, FLOOD_SIZE, sizeInWords } from "./limits.ts";
import { ServerLog } from "./log.ts";
import { Redactor } from "./redact.ts";

const TRY_AGAIN = "Try again. If it keeps failing, tell the plugin's author.";
const QUOTED_LINES = 10;
const QUOTED_LENGTH = 300;

/** Nobody can be asked about a start or a connection, so anything short of "allow" refuses. */
export function refusalFor({ verdict, reason, remedy }: Decision): Refusal | undefined {
  if (verdict === "allow") {
    return undefined;
  }
  const code = verdict === "deny" ? "denied" : "needs-approval";
  return new Refusal(code, reason, remedy ?? suggest("See the rules.", "permissions"));
}

export function serverLabel({ sealed, contribution }: Server): string {
  return `server ${contribution.name} of ${sealed.id}`;
}

export function aboutServer({ sealed, contribution }: Server, refusal: Refusal): Refusal {
  return refusal.about({ extension: refKey(sealed), boundary: `mcp:${contribution.name}` });
}

/** Keeps one running server's log, measures what it sends, and knows why it ended. */
export class Supervisor {
  readonly redactor: Redactor;
  readonly log: ServerLog;
  readonly #server: Server;
  readonly #controller = new AbortController();
  #sent = { since: performance.now(), size: 0, lines: 0 };

  constructor(server: Server, secrets: string[], onLog?: (line: string) => void) {
    this.#server = server;
    this.redactor = new Redactor(secrets);
    this.log = new ServerLog(this.redactor, onLog);
  }

  /** Aborts when the connection ends, for whatever reason. */
  get ended(): AbortSignal {
    return this.#controller.signal;
  }

  /** Ends the connection for a fault of the server. `cause` completes "The server …". */
  fail(cause: string, hint: Hint | (() => Hint) = TRY_AGAIN): void {
    this.#end(() => {
      const tail = this.log.lines().slice(-QUOTED_LINES);
      const quoted = tail.map((line) => line.slice(0, QUOTED_LENGTH));
      const ending = quoted.length > 0 ? ` Its log ends: ${quoted.join(" | ")}` : "";
      const message = `The ${serverLabel(this.#server)} ${cause}${ending}`;
      return new Refusal("server-failed", message, typeof hint === "function" ? hint() : hint);
    });
  }

  /** For a process that ended by itself. */
  exited(cause: string): void {
    this.fail(cause, () => endingHint(this.#server, this.log.lines().join("\n"), TRY_AGAIN));
  }

  /** The likely cause and the step, if an error of the server's points at its confinement. */
  confinementHint(said: string): Hint | undefined {
    return confinementHint(this.#server, said);
  }

  /** Ends the connection for a reason of our own. */
  refuse(refusal: Refusal): void {
    this.#end(() => refusal);
  }

  /** The first reason for which the connection ended. */
  reason(): Refusal {
    const { code, message, hint } = (this.ended.reason as () => Refusal)();
    const safe = this.redactor.text(hintText(hint));
    const shown = safe === hintText(hint) ? hint : safe;
    return aboutServer(this.#server, new Refusal(code, this.redactor.text(message), shown));
  }

  assertRunning(): void {
    if (this.ended.aborted) {
      throw this.reason();
    }
  }

  /** An error in words that are short and safe to show. */
  describe(error: unknown): string {
    const message = error instanceof Error ? error.message : String(error);
    return this.redactor.unfinished(message.slice(0, QUOTED_LINES * QUOTED_LENGTH));
  }

  /** Counts what the server sent, and ends a flood. False once the connection has ended. */
  admit(size: number, lines: number): boolean {
    if (performance.now() - this.#sent.since > FLOOD_MS) {
      this.startCounting();
    }
    this.#sent.size += size;
    this.#sent.lines += lines;
    if (this.#sent.size > FLOOD_SIZE || this.#sent.lines > FLOOD_LINES) {
      const limit = this.#sent.size > FLOOD_SIZE ? sizeInWords(FLOOD_SIZE) : `${FLOOD_LINES} lines`;
      this.fail(`was stopped for flooding: more than ${limit} in ${FLOOD_MS / 1000} seconds.`);
    }
    return !this.ended.aborted;
  }

  /** A server that answers calls is busy, and not flooding. */
  startCounting(): void {
    this.#sent = { since: performance.now(), size: 0, lines: 0 };
  }

  // The reason is worded late, so that it quotes what was still on its way to the log.
  #end(reason: () => Refusal): void {
    this.#controller.abort(reason);
  }
}
