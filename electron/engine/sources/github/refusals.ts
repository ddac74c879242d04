import { giveToken } from "../../../../shared/common-hints.ts";
import { Refusal } from "../../../../shared/failure.ts";
import { joinHints } from "../../../../shared/hint.ts";
import { count } from "../../../../shared/wording.ts";
import type { Reply } from "../http.ts";

const USUAL_WAIT_SECONDS = 60;
const LONGEST_WAIT_SECONDS = 24 * 3600;
const TRY_LATER = "Try again later, or import a local folder.";

export function malformedReply(subject: string): Refusal {
  return new Refusal(
    "remote-fault",
    `The answer about ${subject} is not what GitHub's API sends.`,
    "Check that no proxy or sign-in page is in the way, and that PLUGSEAL_GITHUB_API is right if set.",
  );
}

/** The seconds until GitHub will answer again, if the reply is one of its rate limits. */
export function secondsLimited({ status, headers, body }: Reply): number | undefined {
  if (status !== 403 && status !== 429) {
    return undefined;
  }
  let seconds: number;
  if (headers.has("retry-after")) {
    seconds = Number(headers.get("retry-after"));
  } else if (headers.get("x-ratelimit-remaining") === "0") {
    seconds = Number(headers.get("x-ratelimit-reset")) - Date.now() / 1000;
  } else if (status === 429 || body?.includes("secondary rate limit")) {
    seconds = USUAL_WAIT_SECONDS;
  } else {
    return undefined;
  }
  return seconds > 0 && seconds < LONGEST_WAIT_SECONDS ? seconds : USUAL_WAIT_SECONDS;
}

export function rateLimited(until: number, hasToken: boolean): Refusal {
  const time = new Date(until).toTimeString().slice(0, "00:00".length);
  const wait = count(Math.ceil((until - Date.now()) / 60_000), "minute");
  const whose = hasToken ? "this token" : "this network address";
  return new Refusal(
    "rate-limited",
    `GitHub's rate limit for ${whose} is used up. It resets at ${time}, in ${wait}.`,
    hasToken
      ? "Wait until then, or import a local folder. What was downloaded is kept."
      : joinHints(giveToken("Wait, or give Plugseal a GitHub token."), "Or import a local folder."),
  );
}

/** Repeats nothing of the reply but its status, since a server can echo the token. */
export function refusalFor(status: number, subject: string, hasToken: boolean): Refusal {
  switch (status) {
    case 401:
      return new Refusal(
        "remote-refused",
        hasToken ? "GitHub did not accept the token." : `GitHub asks for a token for ${subject}.`,
        giveToken("Give Plugseal a GitHub token that is valid and has not expired."),
      );
    case 404:
      return new Refusal(
        "not-found",
        `GitHub did not find ${subject}: it is missing or private.`,
        hasToken
          ? "Check the spelling, that this is its present name, and that the token may read it."
          : giveToken(
              "Check the spelling. For a private repository, give Plugseal a GitHub token.",
            ),
      );
    case 409:
      return new Refusal("not-found", `${subject} is empty.`, "Try again once it has a commit.");
    case 451:
      return new Refusal(
        "remote-refused",
        `GitHub has blocked ${subject} for legal reasons.`,
        "Its page on GitHub says why. Choose another source.",
      );
  }
  if (status >= 400 && status < 500) {
    return new Refusal(
      "remote-refused",
      `GitHub refused the request for ${subject} (HTTP ${status}).`,
      "Check that you may read it from this network, or import a local folder.",
    );
  }
  return new Refusal("remote-fault", `GitHub failed on ${subject} (HTTP ${status}).`, TRY_LATER);
}

export function tampered(what: string): Refusal {
  return new Refusal(
    "tampered",
    `${what} does not match its id in the commit, so it was discarded.`,
    "Something between you and GitHub may be altering downloads. Try again on another network.",
  );
}
