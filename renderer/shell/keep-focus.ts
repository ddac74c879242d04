const SURROUNDINGS = "li, dialog, section:not(.toasts)";

/** The focused element, then its ancestors as they were when it took the focus. */
let trail: HTMLElement[] = [];

function nearestPlace(): HTMLElement | null {
  return (
    trail.find((element) => element.isConnected && element.matches(SURROUNDINGS)) ??
    document.querySelector<HTMLElement>(".installed-detail") ??
    document.querySelector<HTMLElement>("main h1")
  );
}

function catchFocus(): void {
  const isDropped = trail[0]?.isConnected === false && document.activeElement === document.body;
  const place = isDropped ? nearestPlace() : null;
  if (place === null) {
    return;
  }
  place.tabIndex = -1;
  place.addEventListener("blur", () => place.removeAttribute("tabindex"), { once: true });
  place.focus({ preventScroll: true });
}

/**
 * Many buttons leave the page once they have done their job, such as Import and Enable. The focus
 * then moves to what was around them, so that the keyboard does not start over at the sidebar.
 */
export function keepFocus(): void {
  const observer = new MutationObserver(catchFocus);
  document.addEventListener("focusin", (event) => {
    trail = event.composedPath().filter((target) => target instanceof HTMLElement);
    observer.observe(document.body, { childList: true, subtree: true });
  });
}
