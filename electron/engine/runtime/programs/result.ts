import { Refusal } from "../../../../shared/failure.ts";
import { isObject } from "../../../../shared/json-object.ts";
import type { Notification, ProgramResult } from "../../../../shared/program.ts";

const MAX_NOTIFICATIONS = 16;
const MAX_NOTIFICATION_BYTES = 4096;
/** Far deeper data would overflow the stack of whatever turns it back into JSON. */
const MAX_DEPTH = 128;
const LEVELS: unknown[] = ["info", "success", "warning", "error"];
const CONTROL_CHARACTER = /[^\n -~\u00a0-\uffff]/;

export function programFailure(message: string): Refusal {
  return new Refusal("program-failed", message, "Tell the plugin's author, or disable the plugin.");
}

function hasOnly(value: unknown, keys: string[]): value is Record<string, unknown> {
  return isObject(value) && Object.keys(value).every((key) => keys.includes(key));
}

function isNotification(value: unknown): value is Notification {
  return (
    hasOnly(value, ["level", "message"]) &&
    LEVELS.includes(value.level) &&
    typeof value.message === "string"
  );
}

function isWithin(depth: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) {
    return true;
  }
  return depth > 0 && Object.values(value).every((member) => isWithin(depth - 1, member));
}

/** Whether parsed JSON has the shape of a result. */
export function isResult(value: unknown): value is Partial<ProgramResult> {
  if (!hasOnly(value, ["data", "notifications"])) {
    return false;
  }
  const { data, notifications = [] } = value;
  return (
    Array.isArray(notifications) && notifications.every(isNotification) && isWithin(MAX_DEPTH, data)
  );
}

function checkNotifications(notifications: Notification[], mayNotify: boolean): void {
  if (notifications.length > 0 && !mayNotify) {
    throw programFailure("The plugin sent a notification without the notifications permission.");
  }
  if (notifications.length > MAX_NOTIFICATIONS) {
    throw programFailure(`The plugin sent over ${MAX_NOTIFICATIONS} notifications in one call.`);
  }
  for (const { message } of notifications) {
    if (Buffer.byteLength(message) > MAX_NOTIFICATION_BYTES) {
      throw programFailure("The plugin sent a notification of over 4,096 bytes.");
    }
    if (CONTROL_CHARACTER.test(message)) {
      throw programFailure("The plugin sent a notification with a control character.");
    }
  }
}

/** What a guest answered, as parsed JSON. Anything but a result is a `Refusal`. */
export function parseResult(value: unknown, mayNotify: boolean): ProgramResult {
  if (!isResult(value)) {
    throw programFailure(
      "The plugin's result must be an object with only data and notifications, " +
        `each notification with a level and a message, and data at most ${MAX_DEPTH} levels deep.`,
    );
  }
  const { data, notifications = [] } = value;
  checkNotifications(notifications, mayNotify);
  return data === undefined ? { notifications } : { data, notifications };
}
