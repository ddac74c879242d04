import { type RefObject, useEffect } from "react";
import type { Direction } from "./files/stepped.ts";

interface ReviewKeys {
  find: () => void;
  stepFinding: (direction: Direction) => void;
}

const reviews = new Map<HTMLElement, ReviewKeys>();

/** A dialog covers the page's own review, and can hold several. */
function reviewInReach(): HTMLElement | undefined {
  const scope = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document.body;
  const open = [...reviews.keys()].filter((body) => scope.contains(body) && body.checkVisibility());
  return open.find((body) => body.contains(document.activeElement)) ?? open[0];
}

/** Beside a list, Find goes to the list's search box first, unless the focus is in the details. */
export function findInReview(): boolean {
  const body = reviewInReach();
  const isMeant =
    body?.closest("dialog") ??
    document.activeElement?.closest(".installed-detail, input[type=search]");
  if (body === undefined || !isMeant) {
    return false;
  }
  reviews.get(body)?.find();
  return true;
}

export function useReviewKeys(body: RefObject<HTMLElement | null>, keys: ReviewKeys): void {
  useEffect(() => {
    const element = body.current;
    if (element === null) {
      return undefined;
    }
    function handleKey(event: KeyboardEvent): void {
      if (event.key === "F8" && !event.defaultPrevented && reviewInReach() === element) {
        event.preventDefault();
        keys.stepFinding(event.shiftKey ? "previous" : "next");
      }
    }
    reviews.set(element, keys);
    document.addEventListener("keydown", handleKey);
    return (): void => {
      reviews.delete(element);
      document.removeEventListener("keydown", handleKey);
    };
  }, [body, keys]);
}
