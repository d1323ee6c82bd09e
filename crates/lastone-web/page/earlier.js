// The shelf games whose inputs have changed, as they were when links had no version.
// A link of that time that names one opens this program, in which its position and its moves mean what they did.

/** @type {Record<string, { inputs: string[], text: string }>} */
const EARLIER = {
  "cat-and-mouse": {
    inputs: ["u", "v"],
    text: `# Cat and Mouse
# On a graph, a mouse runs for its hole and a cat runs for the mouse.
# Edge i joins u[i] and v[i]. The mouse moves first, and the cat may not enter the hole, which is node 0.
given u[], v[]
state mouse = 1, cat = 2
let beside(node) = [u[i] + v[i] - node for i in indices(u) if u[i] == node || v[i] == node]
win if mouse == cat && player == 2
lose if mouse == cat || mouse == 0
move mouse = to if player == 1 for to in beside(mouse)
move cat = to if player == 2 for to in beside(cat) if to != 0`,
  },
  "cat-and-mouse-ii": {
    inputs: ["walls", "width", "food", "mouse_jump", "cat_jump", "mouse", "cat"],
    text: `# Cat and Mouse II
# On a grid, a mouse and a cat jump along rows and columns for the food.
# Cells are numbered row by row from 0, and \`walls\` has a 1 for each wall. The mouse moves first. The problem gives
# a tie to the cat.
given walls[], width, food, mouse_jump, cat_jump
state mouse, cat
let free(row, col) = 0 <= row < len(walls) / width && 0 <= col < width && walls[row * width + col] == 0
let down(way) = (way == 0) - (way == 1)
let right(way) = (way == 2) - (way == 3)
let clear(cell, way, far) = min([free(cell / width + s * down(way), cell % width + s * right(way)) for s in 0..far]) == 1
let shift(way, far) = far * (down(way) * width + right(way))
win if mouse == cat && player == 2
lose if mouse == cat || mouse == food || cat == food
move mouse += shift(way, far) if player == 1 for way in 0..3 for far in 0..mouse_jump if clear(mouse, way, far)
move cat += shift(way, far) if player == 2 for way in 0..3 for far in 0..cat_jump if clear(cat, way, far)`,
  },
  "colored-pieces": {
    inputs: ["a"],
    text: `# Remove Colored Pieces
# Remove a piece of your colour that has your colour on both sides.
# The first player's pieces are 1, and the second player's 2.
state a[]
move a = a[:i] + a[i+1:] for i in 1..len(a)-2 if a[i-1:i+2] == [player] * 3`,
  },
  "flip-game": {
    inputs: ["n"],
    text: `# Flip Game II
# Turn two neighbouring plus signs into minus signs, and make the last move.
# Each run of plus signs is a heap, so \`++++-++\` is n = [4,2].
heap n
move n = [i, n - 2 - i] for i in 0..n-2`,
  },
  "grid-game": {
    inputs: ["top", "bottom"],
    text: `# Grid Game
# Cross two rows of points, going down once, so as to leave the next robot the least.
# The second player's lead is what that robot collects.
given top[], bottom[]
state down = 0, robots = 2
move down = i, robots = 1 if robots == 2 for i in indices(top)
move robots = 0 gain sum(top[down+1:]) if robots == 1
move robots = 0 gain sum(bottom[:down]) if robots == 1`,
  },
  "kill-all-pawns": {
    inputs: ["jumps"],
    text: `# Maximum Number of Moves to Kill All Pawns
# Send a knight to any pawn; the first player wants many jumps in all, the second few.
# Square 0 is the knight's and the others are pawns. \`jumps\` lists their distances row by row, and the lead is the
# total.
given jumps[]
let size = isqrt(len(jumps))
state at = 0, pawns{} = 1..size-1
move at = p, pawns -= [p] gain jumps[at * size + p] * (1 if player == 1 else -1) for p in pawns`,
  },
  "stone-game": {
    inputs: ["a"],
    text: `# Stone Game
# Take a whole pile from either end, and end with more stones.
given a[]
state i = 0, j = len(a)
move i += 1 gain a[i] if i < j
move j -= 1 gain a[j-1] if i < j`,
  },
  "subtree-removal": {
    inputs: ["depths"],
    text: `# Subtree Removal Game
# Cut off a subtree, but not the root.
# The tree is the list of its nodes' depths in preorder. The samples are the Fibonacci trees of order 1 and 3.
state depths[]
let past(i) = min([j for j in i+1..len(depths)-1 if depths[j] <= depths[i]] + [len(depths)])
move depths = depths[:i] + depths[past(i):] for i in 1..len(depths)-1`,
  },
  "sum-game": {
    inputs: ["a"],
    text: `# Sum Game
# Fill the blanks with digits; the second player wants both halves to have one sum.
# A blank is -1.
given a[]
let known(half) = sum([x for x in half if x >= 0])
state left = known(a[:len(a)/2]), left_blanks = count(a[:len(a)/2], -1)
state right = known(a[len(a)/2:]), right_blanks = count(a[len(a)/2:], -1)
win if left_blanks + right_blanks == 0 && (left == right) == (player == 2)
move left += d, left_blanks -= 1 for d in 0..9
move right += d, right_blanks -= 1 for d in 0..9`,
  },
  "tree-coloring": {
    inputs: ["parent", "x"],
    text: `# Binary Tree Coloring Game
# Pick a node of a tree, then spread your colour to more nodes than the opponent.
# Nodes count from 0, and the root is its own parent. The opponent holds node x, so \`first\` is the problem's second
# player.
given parent[], x
state owner[] = [2 * (i == x) for i in indices(parent)]
let touches(i) = owner[parent[i]] == player || player in [owner[j] for j in indices(parent) if parent[j] == i]
let choices = [i for i in indices(parent) if owner[i] == 0 && (count(owner, player) == 0 || touches(i))]
win if 2 * count(owner, player) > len(owner)
lose if 2 * count(owner, 3 - player) > len(owner)
move owner[i] = player for i in choices
move owner = owner if len(choices) == 0  # a pass`,
  },
  "vowels-game": {
    inputs: ["a"],
    text: `# Vowels Game in a String
# Delete a stretch of a word: with an odd number of vowels if you are first, else even.
# A vowel is 1, and any other letter 0.
state a[]
move a = a[:i] + a[j:] for i in indices(a) for j in reversed(i+1..len(a)) if sum(a[i:j]) % 2 == player % 2`,
  },
  "wording-game": {
    inputs: ["a", "b"],
    text: `# The Wording Game
# Play a later word from your list, which starts with the same letter or the next.
# A word is a number: a million times its first letter, plus its rank among all words. The game opens with the least
# of a.
given a[], b[]
state word = 0
move word = min(a) if word == 0
move word = w if word > 0 for w in (a if player == 1 else b) if w > word && w / 10^6 - word / 10^6 <= 1`,
  },
};

/** @type {(name: string) => string} */
const lettersOf = (name) => name.toLowerCase().replace(/[\s_-]/g, "");

/**
 * The program that the rules of a link without a version stood for, if the link has a position for it.
 * @param {URLSearchParams} fields of the link
 * @returns {string | undefined}
 */
export function earlierProgram(fields) {
  const rules = fields.get("rules") ?? "";
  /** @type {(text: ?string) => boolean} */
  const isNumbers = (text) => text !== null && /\d|\[\s*\]/.test(text) && !text.includes("?");
  for (const [name, { inputs, text }] of Object.entries(EARLIER)) {
    const title = text.slice("# ".length, text.indexOf("\n"));
    if (![name, title].map(lettersOf).includes(lettersOf(rules))) continue;
    // `heaps` stood for the state's one input, where that had no field.
    const heap = /^(?:state|heap) (\w+)(?:\[\])?$/m.exec(text)?.[1];
    const texts = inputs.map((input) => fields.get(`in.${input}`) ?? (input === heap ? fields.get("heaps") : null));
    return texts.every(isNumbers) ? text : undefined;
  }
  return undefined;
}
