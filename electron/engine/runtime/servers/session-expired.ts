import { Refusal } from "../../../../shared/failure.ts";

/** A remote server no longer knows the session, so it has done nothing with the request. */
export class SessionExpired extends Refusal {
  constructor({ code, message, hint }: Refusal) {
    super(code, message, hint);
  }
}
