import assert from "node:assert/strict";
import { address, input, link, onPage, PHONE, paste, press, sees, settled, until, visit } from "../harness.js";

const TAKE = "move n -= k for k in 1..3";
const fields = (page) => page.locator(".position input").evaluateAll((all) => all.map(({ id }) => id));

onPage(
  "lets a new start value take the place of its field",
  link({ rules: `state n\n${TAKE}`, "in.n": 4 }),
  async (page) => {
    await sees(page, "#answer", "The second player wins");
    await paste(page, `state n = 21\n${TAKE}`);
    await sees(page, "#answer .move", /n.=.20/);
    assert.deepEqual([await fields(page), Object.keys(await address(page))], [[], ["v", "rules"]]);
    await paste(page, `state n\n${TAKE}`);
    await sees(page, "#answer", "The second player wins");
    assert.equal(await input(page, "n").inputValue(), "4");
  },
);

onPage("leaves nothing of an earlier game in the form, the link or the focus", "#rules=can-i-win", async (page) => {
  await sees(page, "#answer", "player wins");
  await input(page, "m").focus();
  await paste(page, "take 1,4");
  await sees(page, "#answer", "a heap of 13");
  assert.deepEqual(await address(page), { v: "1", rules: "take 1,4", heaps: "13" });
  assert.equal(await page.evaluate(() => document.activeElement.id), "heaps");
  await paste(page, "take 1,5");
  assert.deepEqual([await fields(page), await page.evaluate(() => document.activeElement.id)], [["heaps"], "heaps"]);
});

onPage(
  "shows misère where the rules say it, and mends it where it has no meaning",
  "#rules=1..3;misere",
  async (page) => {
    await sees(page, ".tick", "as the rules say");
    assert.deepEqual([await page.isChecked("#misere"), await page.isDisabled("#misere")], [true, true]);
    await visit(page, "#rules=stone-game-vii");
    await sees(page, "#answer", "wins by");
    await page.check("#misere");
    await sees(page, "#mistake", "negate each gain");
    assert.deepEqual(await page.locator("#mistake button").allTextContents(), ["Turn misère off"]);
    await press(page, "#mistake", "Turn misère off");
    await sees(page, "#answer", "wins by");
  },
);

onPage("keeps the part of help that needs no option", "#rules=take+1..2*last", async (page) => {
  await sees(page, "#answer", /Add a clause such as ; first move 1\.\.n-1\.$/);
});

onPage("offers the readings of a list", "#rules=coins-in-a-line-iii&in.a=100,200,300", async (page) => {
  await sees(page, "#mistake", "a = 100200300");
  await press(page, "#mistake", "a = 100, 200, 300");
  await sees(page, "#answer", /first player wins by.200/);
});

onPage("opens a shelf game on its first sample, by link or by name", "#rules=stone-game-vii", async (page) => {
  await sees(page, "#answer", /first player wins by.6/);
  assert.equal(await input(page, "a").inputValue(), "[5,3,1,4,2]");
  await page.fill("#rules", "can-i-win");
  await sees(page, "#answer", "The second player wins");
  assert.deepEqual(await address(page), { v: "1", rules: "can-i-win", "in.m": "10", "in.target": "11" });
});

onPage(
  "keeps a shelf game's answer on a small screen",
  "",
  async (page) => {
    await sees(page, "#game", "Stone Game VII");
    for (const label of ["Stone Game II", "Can I Win", "Cat and Mouse II"]) {
      await page.selectOption("#game", { label });
      await sees(page, "#answer", /player wins|tie/);
      const { y, height } = await page.locator("#answer .verdict").boundingBox();
      assert.ok(y + height <= PHONE.height, `${label}: ${y + height}`);
    }
    await page.click("#source");
    await page.locator("#rules").waitFor();
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= window.innerWidth));
  },
  { viewport: PHONE },
);

onPage("groups, sorts and searches the games", "", async (page) => {
  await sees(page, "#game", "Stone Game VII");
  const labels = await page.locator("#game optgroup").evaluateAll((groups) => groups.map(({ label }) => label));
  assert.deepEqual(labels.slice(0, 3), ["The two puzzles", "Games of heaps", "Problems of LeetCode"]);
  const stoneGames = (await page.locator("#game option").allTextContents()).filter((title) =>
    /^Stone Game/.test(title),
  );
  assert.deepEqual(
    stoneGames.map((title) => title.slice(11)),
    ["", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"],
  );
  await settled(page);
  await press(page, "#question", "Find a game");
  await page.fill("#search", "no such thing");
  await sees(page, "#found", "No game has those words");
  await page.fill("#search", "leetcode 1690");
  assert.deepEqual(await page.locator("#found button").allTextContents(), ["Stone Game VII"]);
  await page.press("#search", "Enter");
  await until(page, () => document.title.startsWith("Stone Game VII"));
});
