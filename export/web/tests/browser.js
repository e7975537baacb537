// Headless Chromium for the tests. Each line of stdin is an action, as JSON: [name, ...arguments].
// Each line of stdout is what the page shows once it has settled.

import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: process.argv[2],
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"] });
page.setDefaultTimeout(100_000);

const requests = [];
const faults = [];
page.on("request", (request) => requests.push(request.url()));
page.on("pageerror", (error) => faults.push(error.message));
// What the page's policy blocks never becomes a request, but an attempt is still a fault.
await page.addInitScript(() =>
  addEventListener("securitypolicyviolation", (event) => reportError(Error(event.blockedURI))),
);

const actions = {
  async visit(url) {
    requests.length = 0;
    await page.goto(url);
  },
  // The service worker has then stored the whole site.
  awaitWorker: () => page.waitForFunction(() => navigator.serviceWorker.controller),
  click: (name) => page.getByRole("button", { name }).click(),
  async reloadWith(name) {
    await Promise.all([page.waitForEvent("load"), actions.click(name)]);
  },
  async glossary(text) {
    await page.locator("details").evaluate((details) => (details.open = true));
    await page.locator("#glossary").fill(text);
  },
  // Paste, and note the page's state whenever it changes before the translation is whole.
  watch: (text) =>
    page.evaluate(async (text) => {
      const { source, translation, timing, copy } = (await import("./view.js")).page;
      const stages = [];
      source.value = text;
      source.dispatchEvent(new Event("input"));
      while (translation.ariaBusy === "true") {
        stages.push([timing.textContent, translation.textContent, copy.disabled]);
        await new Promise((resume) => setTimeout(resume, 20));
      }
      return { stages };
    }, text),
  async refuseCopy() {
    await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(Error("No"))));
    await actions.click("Copy");
    await page.getByText("refused").waitFor();
    await page.evaluate(() => delete navigator.clipboard.writeText);
    return { selected: await page.evaluate(() => `${getSelection()}`) };
  },
  type: (text) => page.locator("#source").pressSequentially(text),
  // Several texts follow one another without waiting for their translations.
  paste: (...texts) =>
    page.locator("#source").evaluate((source, texts) => {
      for (source.value of texts) source.dispatchEvent(new Event("input"));
    }, texts),
  async choose(path) {
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("button", { name: "Open another model" }).click();
    await (await chooser).setFiles(path);
  },
  async copy() {
    await page.getByRole("button", { name: "Copy" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    return { clipboard: await page.evaluate(() => navigator.clipboard.readText()) };
  },
  show: (pieces) =>
    page.evaluate(async (pieces) => {
      const output = new (await import("./view.js")).Output();
      for (const piece of pieces) output.add({ total: 1, done: 1, milliseconds: 1, ...piece });
      output.finish();
      (await import("./view.js")).showBusy(false);
    }, pieces),
  screenshot: (path) => page.screenshot({ path }).then(() => {}),
  resize: (width, height) => page.setViewportSize({ width, height }),
};

function readPage() {
  const texts = (selector) => [...document.querySelectorAll(selector)].map((e) => e.textContent);
  const problem = document.querySelector("#problem").getBoundingClientRect();
  return {
    translation: texts("#translation")[0],
    source: document.querySelector("#source").value,
    marked: texts("#translation mark.cut"),
    doubtful: texts("#translation mark.doubtful"),
    doubt: texts("#doubt")[0],
    glossaryError: texts("#glossaryError")[0],
    errorInSight: problem.height > 0 && problem.top > -1 && problem.bottom < innerHeight + 1,
    buttons: [...document.querySelectorAll("button")]
      .filter((button) => button.checkVisibility())
      .map((button) => button.textContent),
    languages: texts("h2"),
    timing: texts("#timing")[0],
    cut: texts("#cut")[0],
    error: texts("#error")[0],
    facts: texts("#facts")[0],
    tags: [...document.querySelectorAll("body *")].map((element) => element.localName),
    overflows: document.documentElement.scrollWidth > innerWidth,
  };
}

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...values] = JSON.parse(line);
  const { clipboard, stages, selected } = (await actions[name](...values)) ?? {};
  await page.locator("#translation[aria-busy=false]").waitFor();
  const shown = await page.evaluate(readPage);
  console.log(JSON.stringify({ ...shown, clipboard, stages, selected, requests, faults }));
}
await browser.close();
