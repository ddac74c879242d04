// Scripts for the page under measurement. Each is an expression that gives a promise.

/** Resolves once the page as it is now has been drawn: a timer set in a frame fires after it. */
const DRAWN = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))";

const ROWS = `[...document.querySelectorAll('[role="listbox"][aria-label="Skills"] [role="option"]')]`;

export const BLANK_IS_DRAWN = `${DRAWN}.then(() => null)`;

/** Gives the text of the rows as they first appear. */
export const LIST_IS_DRAWN = `(async () => {
  await new Promise((done) => {
    const look = () => ${ROWS}.length > 0 && done();
    new MutationObserver(look).observe(document, { childList: true, subtree: true });
    look();
  });
  const rows = ${ROWS}.map((row) => row.textContent);
  await ${DRAWN};
  return rows;
})()`;

/** Only the rows in view are in the page, so this scrolls to the end. */
export const READ_EVERY_ROW = `(async () => {
  const rows = [];
  while (true) {
    const shown = ${ROWS};
    for (const row of shown) {
      rows[row.ariaPosInSet - 1] = row.textContent;
    }
    if (rows.length === Number(shown[0].ariaSetSize)) {
      return rows;
    }
    shown.find((row) => Number(row.ariaPosInSet) === rows.length).scrollIntoView();
    await ${DRAWN};
  }
})()`;
