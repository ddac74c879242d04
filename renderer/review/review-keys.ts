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

/** From a row of the list beside it, Find goes to that list's search box first. */
export function findInReview(): boolean {
  const body = reviewInReach();
  const isInList = document.activeElement?.matches(".installed-list :not(input[type=search])");
  if (body === undefined || isInList) {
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
