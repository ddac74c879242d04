// Electron loads this ahead of the app. It reviews and searches the folder in PROBE_SOURCE through
// the window, prints for each step the longest time in milliseconds for which the page did not
// answer a timer, and quits.
const { setTimeout: sleep } = require("node:timers/promises");
const { app, dialog, Menu } = require("electron");

const START_UP_MS = 2000;
const STEP_LIMIT_MS = 60_000;

/** @param {string} selector @param {string} text */
function longestPauseUntil(selector, text) {
  return `new Promise((resolve, reject) => {
    const start = performance.now();
    let last = start;
    let longest = 0;
    let seen;
    const timer = setInterval(() => {
      const now = performance.now();
      longest = Math.max(longest, now - last);
      last = now;
      const all = [...document.querySelectorAll(${JSON.stringify(selector)})];
      seen ??= all.some((each) => each.textContent.includes(${JSON.stringify(text)})) ? now : undefined;
      // What was found has yet to be laid out and painted.
      if (now - seen > 300 || now - start > ${STEP_LIMIT_MS}) {
        clearInterval(timer);
        seen ? resolve(longest) : reject(new Error("The page never showed what the step leads to."));
      }
    }, 4);
  })`;
}

/** @param {string} id */
function clickMenuItem(id) {
  Menu.getApplicationMenu()?.getMenuItemById(id)?.click();
}

/** @param {import("electron").WebContents} contents */
async function probe(contents) {
  const filePaths = [String(process.env.PROBE_SOURCE)];
  dialog.showOpenDialog = async () => ({ canceled: false, filePaths });
  await sleep(START_UP_MS);

  /** @param {string} query */
  async function searchFor(query) {
    await contents.mainFrame.executeJavaScript("document.activeElement.select()");
    await contents.insertText(query);
  }

  /** @param {() => unknown} act @param {string} selector @param {string} text */
  async function step(act, selector, text) {
    const pause = contents.mainFrame.executeJavaScript(longestPauseUntil(selector, text));
    await act();
    return pause;
  }

  const pauses = {
    "open the review": await step(() => clickMenuItem("import-folder"), "[role=tab]", "Files"),
    "open the files": await step(() => clickMenuItem("find"), ".code-lines", "skill-0000"),
    "find a common word": await step(() => searchFor("change"), ".files-status", "1 of 1,000+"),
    "find a rare one": await step(() => searchFor("note 4999:"), ".code-lines", "Note 4999:"),
    "find nothing": await step(() => searchFor("absent"), ".files-status", "No match"),
  };
  console.log(JSON.stringify(pauses));
}

app.once("web-contents-created", (_event, contents) => {
  contents.once("dom-ready", () => {
    probe(contents)
      .catch(console.error)
      .finally(() => app.quit());
  });
});
