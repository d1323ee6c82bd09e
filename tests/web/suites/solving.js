import assert from "node:assert/strict";
import { onPage, piece, plotText, press, sees, settled } from "../harness.js";

onPage("solves what is typed", "", async (page) => {
  await sees(page, "#answer", "Take 1, leaving 12");
  await page.fill("#rules", "{1, 3, 4}");
  await page.fill("#heaps", "n = 10¹⁸ + 1");
  await sees(page, "#answer", "The second player wins");
  await sees(page, "#pattern", /Proved.*period 7/);
  await sees(page, "#code", "def first_wins");
  await page.selectOption("#lang", "java");
  await sees(page, "#code", "firstWins");
  await settled(page);
  assert.deepEqual((await page.locator(".strip b").allTextContents()).slice(0, 8), [..."LWLWWWWL"]);
  assert.ok(await page.locator("#plot img").evaluate((image) => image.decode().then(() => image.naturalWidth > 300)));
  await page.check("#values");
  await piece(page, "Heap 5 wins, Grundy value 3").click();
  await sees(page, "#answer", "Take 3, leaving 2");
});

onPage("opens every named game", "", async (page) => {
  await sees(page, "#game", "Stone Game VII");
  const names = await page.locator("#game option").evaluateAll((options) => options.map(({ value }) => value));
  assert.ok(names.length > 10);
  for (const name of names.slice(1)) {
    await page.selectOption("#game", name);
    await sees(page, "#answer", /player wins|tie/);
    await sees(page, "#status", /Your move|wins?\b/);
    assert.equal(await page.inputValue("#game"), name);
  }
});

onPage("marks a mistake at its place", "", async (page) => {
  await page.fill("#rules", "take 1–3, sqares");
  await sees(page, "#mistake", "squares");
  assert.deepEqual(await page.locator("mark").allTextContents(), ["sqares", "sqares"]);
  assert.equal(await page.getAttribute("#rules", "aria-invalid"), "true");
  await sees(page, "#answer", "once the mistake above is mended");
  await page.fill("#rules", "take squares");
  await page.fill("#heaps", "10⁹ -5");
  await sees(page, "#mistake mark", "-5");
});

onPage("offers the readings of what is unclear", "#rules=nim&heaps=1,348,820,613", async (page) => {
  await sees(page, "#mistake", "one heap of 1348820613");
  await press(page, "#mistake", "4 heaps: 1 348 820 613");
  await sees(page, "#answer", "heaps of 1, 348, 820, 613");
  await page.fill("#rules", "1 3 4");
  await sees(page, "#mistake", "the rules 1, on 2 heaps: 3 4");
  await press(page, "#mistake", "the amounts 1,3,4");
  await sees(page, "#about", "take 1,3,4");
});

onPage("names no flag, quote or command", "", async (page) => {
  for (const [rules, heaps, card, text] of [
    ["kayels", "5", "#mistake", "no game is named|No game is named"],
    ["1 3 4", "5", "#mistake", "Did you mean"],
    ["nim", "100,200", "#mistake", "Did you mean"],
    ["take 1..2*last", "9", "#answer", "first move"],
    ["officers", "10^30+2", "#answer", "ndecided"],
    ["(1,1,1), (2,0,1)", "3 4 5", "#pattern", /\w/.source],
    ["wythoff", "3 4", "#code", /\w/.source],
  ]) {
    await page.evaluate((hash) => location.assign(hash), `#${new URLSearchParams({ rules, heaps })}`);
    await page.waitForFunction((typed) => document.querySelector("#rules").value === typed, rules);
    await sees(page, card, new RegExp(text));
    const words = await page.locator('#mistake p, [aria-busy="false"] :is(p, dd)').allTextContents();
    const commands = await page.locator('[aria-busy="false"] p code').allTextContents();
    assert.doesNotMatch(words.join("\n"), /--[a-z]|lastone games|quotes/);
    assert.doesNotMatch(commands.join("\n"), /^(lastone|solve|explain|table|plot|count)\b/m);
  }
});

onPage("has cards that agree", "#rules=factorials", async (page) => {
  await sees(page, "#pattern", "No pattern");
  assert.match(await plotText(page), /No period was found/);
  await page.fill("#rules", "2..7,20000");
  await sees(page, "#pattern", /Proved.*Period 9/);
  assert.match(await plotText(page), /Proved: period 9/);
  await page.selectOption("#game", "wythoff");
  await sees(page, "#pattern", "Proved");
  assert.match(await plotText(page), /Proved for all sizes by Wythoff's theorem/);
});

onPage("shows what a card has, or says why not", "#rules=wythoff&heaps=7+9", async (page) => {
  await piece(page, "Heap 3 with 5 loses").click();
  await sees(page, "#answer", "The second player wins");
  await sees(page, "#step", "Start with");
  await page.fill("#to", "10^5");
  assert.match(await plotText(page), /got as far as heap/);
  await page.fill("#to", "");
  await page.fill("#rules", "(1,1,1), (2,0,1)");
  await sees(page, "#strip", "this game has 3");
  await sees(page, "#unfit summary", "Wins and losses");
});

const markup = "<img id=planted src=planted onerror=alert(1)>";
const planted = encodeURIComponent(markup);
onPage("keeps markup as text", `#rules=${planted}&heaps=${planted}&to=${planted}`, async (page) => {
  await sees(page, "#mistake pre", "<img id=planted");
  assert.equal(await page.inputValue("#rules"), markup);
  await page.fill("#rules", "take any where k<n && n>2");
  await page.locator('#heaps[aria-invalid="true"]').waitFor();
  await sees(page, "#mistake pre", "<img id=planted");
  assert.equal(await page.locator("#planted").count(), 0);
  await page.fill("#to", "30");
  await page.locator("#plot img").evaluate((image) => image.decode());
});
