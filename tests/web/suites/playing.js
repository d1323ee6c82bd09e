import assert from "node:assert/strict";
import { board, move, onPage, PHONE, piece, press, sees, settled, typeMove, until, visit } from "../harness.js";

onPage("plays a whole game against the computer", "#rules=coins-in-a-line&heaps=4", async (page) => {
  await move(page, ["coin 1 of heap 1"], "you may take 1 to 2");
  await move(page, ["coin 4 of heap 1"], "Your move. The computer: take");
  await move(page, ["coin 1 of heap 1"], "You win!");
  await page.click("#undo");
  await sees(page, "#status", "Your move");
  await page.click("#undo");
  await piece(page, "coin 4 of heap 1").waitFor();
  assert.deepEqual(await board(page), ["4"]);
});

onPage(
  "lets the computer start and win a misere game",
  "#rules=1..3&heaps=4&misere=1&starts=computer",
  async (page) => {
    await sees(page, "#status", "The computer: take 3");
    await move(page, ["stone 1 of heap 1"], "The computer wins");
  },
);

onPage("takes only neighbours in Kayles", "#rules=0.77&heaps=13&starts=people", async (page) => {
  await move(page, ["pin 1 of heap 1", "pin 5 of heap 1"], "not neighbours");
  await move(page, ["pin 1 of heap 1", "pin 4 of heap 1", "pin 6 of heap 1"], /do not let you.*In Kayles/);
  await move(page, ["pin 6 of heap 1"], "Player 2 to move");
  assert.deepEqual(await board(page), ["3", "8"]);
});

onPage("has a status line that follows the pick", "#rules=1..3&heaps=13", async (page) => {
  await move(page, ["stone 2 of heap 1"], "do not let you");
  await piece(page, "stone 12 of heap 1").click();
  await sees(page, "#status", "Your move");
  await page.click("#hint");
  await sees(page, "#status", "A winning move: Take 1");
  await piece(page, "stone 11 of heap 1").click();
  await sees(page, "#status", "Your move");
  await sees(page, "#take", "Take 3");
});

onPage("splits a heap", "#rules=grundy&heaps=4&starts=people", async (page) => {
  await move(page, ["split after stone 2 of heap 1"], "do not let you");
  await move(page, ["split after stone 1 of heap 1"], "Player 2 to move");
  await move(page, ["split after stone 2 of heap 2"], "Player 2 wins");
  assert.deepEqual(await board(page), ["1", "1", "2"]);
});

onPage("moves on two heaps at once", "#rules=wythoff&heaps=5+7&starts=people", async (page) => {
  await move(page, ["stone 4 of heap 1", "stone 6 of heap 2"], "Player 2 to move");
  assert.deepEqual(await board(page), ["3", "5"]);
  await page.click("#hint");
  await sees(page, "#status", "No move wins");
  await visit(page, "#rules=staircase&heaps=0+1+3&starts=people");
  await move(page, ["stone 2 of heap 3"], "move 2 from heap 3 to heap 2");
  assert.deepEqual(await board(page), ["0", "3", "1"]);
});

onPage("plays heaps that no board holds from the list", "#rules=1..3&heaps=10^18%2B2", async (page) => {
  await sees(page, "#position", "The board holds");
  await page.selectOption("#moves", { label: "take 1, leaving 1000000000000000001" });
  await move(page, [], "The computer: take 1, leaving 1000000000000000000");
});

onPage("opens the addresses of the first release", "", async (page) => {
  await visit(page, "#rules=0.77&heaps=13+4&misere=1&starts=people&played=1-3.8_3-1.2&to=20&lang=rust");
  await sees(page, "#status", "Player 1 to move");
  assert.deepEqual(await board(page), ["3", "8", "1", "2"]);
  const fields = await Promise.all(["#game", "#to", "#lang"].map((field) => page.inputValue(field)));
  assert.deepEqual([...fields, await page.isChecked("#misere")], ["kayles", "20", "rust", true]);

  await visit(page, "#rules=nim&heaps=3&played=nonsense");
  await sees(page, "#play", "There is no heap 0");
  await press(page, "#play", "Restart");
  await sees(page, "#status", "Your move");
});

onPage("shares a game with memory by its address", "#rules=fibonacci-nim&heaps=20&starts=people", async (page) => {
  await move(page, ["stone 19 of heap 1"], "Player 2 to move");
  await page.reload();
  await sees(page, "#status", "Player 2 to move");
  assert.deepEqual([await page.inputValue("#rules"), await board(page)], ["fibonacci-nim", ["18"]]);
  await move(page, ["stone 14 of heap 1"], "you may take 1 to 4");
});

onPage("is played from the keyboard", "#rules=1..3&heaps=7", async (page) => {
  const keys = async (...names) => {
    for (const name of names) await page.keyboard.press(name);
  };
  await sees(page, "#play .keys", /arrows.*Space.*Enter/);
  await page.focus("#moves");
  await keys("Tab", "ArrowLeft", "ArrowLeft", "Space", "Enter");
  await sees(page, "#status", "Your move. The computer: take");
  await until(page, () => document.activeElement.matches(".piece:last-child"));
  await keys("Home", "Space", "Enter");
  await sees(page, "#status", "You win!");
  await until(page, () => document.activeElement.id === "status");
  await keys("Space", "Enter");
  await sees(page, "#status", "You win!");
  assert.equal(await page.evaluate(() => scrollY), 0);
});

onPage("does not scroll at Space while the computer moves", "#rules=1..3&heaps=13", async (page) => {
  await sees(page, "#step", "Start with");
  await page.focus(".piece.home");
  for (const key of ["Space", "Enter"]) await page.keyboard.press(key);
  await until(page, () => !document.querySelector(".piece:enabled:focus"));
  await page.keyboard.press("Space");
  await sees(page, "#status", "Your move. The computer: take");
  assert.equal(await page.evaluate(() => scrollY), 0);
});

onPage("starts a new game when who plays changes, and undoes that", "#rules=1..3&heaps=4", async (page) => {
  await move(page, ["stone 4 of heap 1"], "The computer wins");
  await page.selectOption("#starts", "computer");
  await sees(page, "#status", "Your move. The computer: take");
  await page.click("#undo");
  await sees(page, "#status", "The computer wins");
  assert.equal(await page.inputValue("#starts"), "you");
  await page.click("#restart");
  await sees(page, "#status", "Your move");
  await page.click("#undo");
  await sees(page, "#status", "The computer wins");
});

onPage("takes a typed move on a huge heap", "#rules=nim-game&heaps=10^20&starts=people", async (page) => {
  await sees(page, "#moves", "take 3");
  await typeMove(page, "4", "you may take 1 to 3");
  await typeMove(page, "take 3", "Player 1: take 3, leaving 99999999999999999997");
  await until(page, () => document.activeElement.id === "typed");
  await visit(page, "#rules=nim&heaps=10^20&starts=people");
  await sees(page, ".cut", "Only the first 2,000 moves are listed");
  await typeMove(page, "10^20-5", "leaving 5");
  assert.match(page.url(), /played=1-5$/);
});

onPage("lets two people play what the solver cannot decide", "#rules=grundy&heaps=10^15&misere=1", async (page) => {
  await press(page, "#play", "Play as two people");
  await typeMove(page, "split 5", "Player 2 to move");
  await page.click("#hint");
  await sees(page, "#status", "There is no hint");
});

onPage(
  "fits a phone",
  "#rules=kayles&heaps=13+10^70",
  async (page) => {
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - window.innerWidth);
    const boxes = (selector) =>
      page.locator(selector).evaluateAll((all) =>
        all.map((one) => {
          const { x, y, width, height } = one.getBoundingClientRect();
          return { x, y: Math.round(y + scrollY), width, height };
        }),
      );
    await sees(page, "#position", "The board holds");
    await settled(page);
    assert.ok((await overflow()) <= 0);
    assert.ok((await boxes(".strip button")).every(({ width, height }) => Math.min(width, height) >= 44));

    await page.selectOption("#starts", "people");
    await page.fill("#heaps", "13 1");
    await sees(page, "#board", "Heap 21");
    await settled(page);
    assert.equal(new Set((await boxes(".heap:first-child .piece")).map(({ y }) => y)).size, 1);
    const buttons = await boxes("#play .buttons > *");
    await move(page, ["pin 7 of heap 1"], "Player 2 to move");
    await move(page, ["pin 1 of heap 3"], "Player 1 to move");
    assert.deepEqual(await boxes("#play .buttons > *"), buttons);
    assert.ok((await overflow()) <= 0);

    await page.fill("#heaps", "30");
    await page.locator('.pieces[data-more="right"]').waitFor();
    await piece(page, "pin 30 of heap 1").focus();
    await page.locator('.pieces[data-more="left"]').waitFor();
  },
  { viewport: PHONE },
);
