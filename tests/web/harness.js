// Runs a test on a fresh page, in the browser that BROWSER names. Firefox has the dark theme throughout.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { chromium, firefox } from "playwright-core";
import { lastone, relay, site } from "./hosts.js";

export const isFirefox = process.env.BROWSER === "firefox";
export const PHONE = { width: 360, height: 740 };

const firefoxUserPrefs = { "layout.css.prefers-color-scheme.content-override": 0 };
const browser = await (isFirefox
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX, firefoxUserPrefs })
  : chromium.launch({ executablePath: process.env.CHROMIUM }));
export const server = await lastone();
after(async () => {
  server.close();
  await browser.close();
});

/**
 * A script error, or a request to anywhere but the host, fails the test.
 * Unless `on` asks for `site` or `server`, each browser takes one of them, so that every test runs on both.
 * The files in `holding` are kept back from the start, until `host.release()`.
 */
export function onPage(name, hash, check, { on, holding = [], viewport = { width: 1280, height: 800 } } = {}) {
  test(name, async () => {
    const isSite = (on ?? process.env.HOST ?? (isFirefox ? "server" : "site")) === "site";
    const [host, page, faults] = [await (isSite ? site() : relay(server)), await browser.newPage({ viewport }), []];
    const isOwn = (url) => url.startsWith(host.address) || /^(blob|data|about):/.test(url);
    page.setDefaultTimeout(Number(process.env.PATIENCE ?? 60) * 1000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => isOwn(request.url()) || faults.push(request.url()));
    host.release = host.hold(...holding);
    try {
      // Firefox's `load` may wait for a script that is kept back.
      await page.goto(host.address + hash, { waitUntil: holding.length > 0 ? "domcontentloaded" : "load" });
      await check(page, host);
    } finally {
      // A screenshot in Firefox adds a style, which the site's policy refuses.
      const ofThePage = [...faults];
      const folder = process.env.SCREENSHOTS;
      const path = `${folder}/${isFirefox ? "firefox" : "chromium"}-${name.replace(/\W+/g, "-")}.png`;
      if (folder) await page.screenshot({ path, fullPage: true, caret: "initial" });
      await page.close();
      host.close();
      assert.deepEqual(ofThePage, []);
    }
  });
}

/** Polls in the page, where it is far quicker than a locator's retries. */
export async function until(page, holds, argument) {
  await page.waitForFunction(holds, argument, { polling: 20 });
}

/** Waits for text in a part of the page that is not waiting for an answer. */
export async function sees(page, selector, text) {
  const source = text.source ?? text.replace(/[^\w ]/g, "\\$&");
  const isShown = ([selector, source]) =>
    [...document.querySelectorAll(selector)].some(
      (part) => !part.closest('[aria-busy="true"]') && new RegExp(source, "s").test(part.textContent),
    );
  await until(page, isShown, [selector, source]).catch(async () => {
    assert.fail(`${selector} lacks ${text}, and has: ${await page.locator(selector).allTextContents()}`);
  });
}

export const settled = (page) => until(page, () => !document.querySelector('[aria-busy="true"]'));
export const board = (page) => page.locator("#board .label b").allTextContents();
export const piece = (page, name) => page.locator(`[aria-label="${name}"]`);
export const press = (page, card, label) => page.locator(`${card} button`, { hasText: label }).click();
/** Changes the address after the #. In Firefox, `page.goto` would wait for a load that never comes. */
export const visit = (page, hash) => page.evaluate((hash) => location.assign(hash), hash);
export const input = (page, name) => page.locator(`[id="inputs.${name}"]`);
export const link = (fields) => `#${new URLSearchParams(fields)}`;
export const address = async (page) =>
  Object.fromEntries(new URLSearchParams(await page.evaluate(() => location.hash.slice(1))));
/** As a paste does. Playwright's `fill` would press a key for each letter in Firefox. */
export const paste = (page, text) =>
  page
    .locator("#rules")
    .evaluate((field, value) => Object.assign(field, { value }).dispatchEvent(new Event("input")), text);
export const back = (page) => page.evaluate(() => history.back());
export const plotText = async (page) => {
  await sees(page, "#plot", "Save as SVG");
  return page.getAttribute("#plot img", "alt");
};

/** Clicks the named pieces, makes the move, and waits for `news` of it. */
export async function move(page, names, news) {
  for (const name of names) await piece(page, name).click();
  await page.click("#take");
  await sees(page, "#status", news);
}

/** Types a move, and waits for `news` of it. */
export async function typeMove(page, text, news) {
  await page.locator('#play[aria-busy="false"] #typed:enabled').fill(text);
  await page.press("#typed", "Enter");
  await sees(page, "#status", news);
}
