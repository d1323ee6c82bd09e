import assert from "node:assert/strict";
import { back, board, move, onPage, press, sees } from "../harness.js";

const entries = (page) => page.evaluate(() => history.length);

onPage("goes back through typed games, with their moves", "#rules=nim&heaps=5&starts=people", async (page) => {
  await move(page, ["stone 4 of heap 1"], "Player 2 to move");
  assert.equal(await page.title(), "Nim: 5 · lastone");
  const before = await entries(page);
  await page.fill("#rules", "take 1");
  await sees(page, "#about", "take 1");
  await page.locator("#rules").pressSequentially(",4");
  await sees(page, "#about", "take 1,4");
  assert.deepEqual([await entries(page), await page.title()], [before + 1, "take 1,4: 5 · lastone"]);
  await move(page, ["stone 5 of heap 1"], "Player 2 to move");
  await page.selectOption("#game", "kayles");
  await sees(page, "#about", "pin");

  await back(page);
  await sees(page, "#status", "Player 1: take 1, leaving 4");
  await back(page);
  await sees(page, "#status", "Player 1: take 2, leaving 3");
  assert.equal(await page.inputValue("#rules"), "nim");
});

onPage("keeps the game in progress", "#rules=1..3&heaps=13", async (page) => {
  await move(page, ["stone 12 of heap 1"], "The computer: take 3");
  await page.press("#rules", "Enter");
  await page.press("#heaps", "Enter");
  await sees(page, "#status", "Your move");
  assert.deepEqual(await board(page), ["8"]);
});

onPage("keeps typed heaps when a game is picked", "", async (page) => {
  await sees(page, "#game", "Kayles");
  await page.selectOption("#game", "nim");
  await sees(page, "#answer", "heaps of 3, 4, 5");
  await page.fill("#heaps", "100");
  await page.selectOption("#game", "kayles");
  await sees(page, "#answer", "a heap of 100");
  await page.selectOption("#game", "wythoff");
  await press(page, "#mistake", "Start from 7 9");
  await sees(page, "#answer", "heaps of 7, 9");
});

onPage("makes one entry of the arrows in the game list", "", async (page) => {
  await sees(page, "#game", "Kayles");
  const before = await entries(page);
  for (const text of ["coins", "neighbours"]) {
    await page.press("#game", "ArrowDown");
    await sees(page, "#about", text);
  }
  assert.equal(await entries(page), before + 1);
  await back(page);
  await sees(page, "#about", "Take 1 to 3");
});
