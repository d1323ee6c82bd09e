"""Right solutions of games on the shelf, for `mistakes.py` to spoil. Each returns what its judge expects."""

from functools import cache


def nim_game(n: int) -> bool:
    return n % 4 != 0


def coins_in_a_line(n: int) -> bool:
    return n % 3 != 0


def coins_in_a_line_ii(a: list[int]) -> bool:
    lead = [0] * (len(a) + 2)
    for i in range(len(a) - 1, -1, -1):
        lead[i] = a[i] - lead[i + 1]
        if i + 1 < len(a):
            lead[i] = max(lead[i], a[i] + a[i + 1] - lead[i + 2])
    return lead[0] > 0


def predict_the_winner(a: list[int]) -> bool:
    lead = a[:]
    for i in range(len(a) - 2, -1, -1):
        for j in range(i + 1, len(a)):
            lead[j] = max(a[i] - lead[j], a[j] - lead[j - 1])
    return lead[-1] >= 0


def stone_game_ii(a: list[int]) -> int:
    @cache
    def best(i: int, m: int) -> int:
        if i + 2 * m >= len(a):
            return sum(a[i:])
        return sum(a[i:]) - min(best(i + k, max(m, k)) for k in range(1, 2 * m + 1))

    return best(0, 1)


def stone_game_iii(a: list[int]) -> str:
    lead = [0] * (len(a) + 1)
    for i in range(len(a) - 1, -1, -1):
        lead[i] = max(sum(a[i : i + k]) - lead[i + k] for k in range(1, min(3, len(a) - i) + 1))
    if lead[0] == 0:
        return "Tie"
    return "Alice" if lead[0] > 0 else "Bob"


def stone_game_vi(a: list[int], b: list[int]) -> int:
    order = sorted(range(len(a)), key=lambda i: a[i] + b[i], reverse=True)
    lead = sum(a[i] for i in order[::2]) - sum(b[i] for i in order[1::2])
    return (lead > 0) - (lead < 0)


def stone_game_viii(a: list[int]) -> int:
    total = sum(a)
    best = total
    for i in range(len(a) - 1, 1, -1):
        total -= a[i]
        best = max(best, total - best)
    return best


def stone_game_ix(a: list[int]) -> bool:
    zeros, ones, twos = (sum(x % 3 == rest for x in a) for rest in range(3))
    if zeros % 2 == 0:
        return min(ones, twos) > 0
    return abs(ones - twos) > 2


def chalkboard_xor(a: list[int]) -> bool:
    total = 0
    for x in a:
        total ^= x
    if total == 0:
        return True
    return len(a) % 2 == 0


def coin_game(x: int, y: int) -> str:
    return "Alice" if min(x, y // 4) % 2 == 1 else "Bob"


def stone_removal(n: int) -> bool:
    amount = 10
    while n >= amount > 0:
        n -= amount
        amount -= 1
    return amount % 2 == 1


def multiplication_game(target: int) -> str:
    p = 1
    for _ in range(40):
        p *= 9
        if p >= target:
            return "Stan wins."
        p *= 2
        if p >= target:
            break
    return "Ollie wins."


def number_game(n: int) -> str:
    if n == 1:
        return "FastestFinger"
    if n == 2:
        return "Ashishgup"
    if n % 2 == 1:
        return "Ashishgup"
    if n & (n - 1) == 0:
        return "FastestFinger"
    if n % 4 == 0:
        return "Ashishgup"
    half = n // 2
    is_prime = all(half % d for d in range(2, int(half**0.5) + 1))
    return "FastestFinger" if is_prime else "Ashishgup"


def stoned_game(a: list[int]) -> str:
    if 2 * max(a) > sum(a):
        return "T"
    return "T" if sum(a) % 2 == 1 else "HL"


def sequential_nim(a: list[int]) -> str:
    ones = 0
    while ones < len(a) - 1 and a[ones] == 1:
        ones += 1
    return "First" if ones % 2 == 0 else "Second"


def zero_move_nim(a: list[int]) -> str:
    total = 0
    for x in a:
        total ^= x + 1 if x % 2 == 1 else x - 1
    return "W" if total != 0 else "L"


def greedy_coins_in_a_line_ii(a: list[int]) -> bool:
    return sum(a[0::4]) + sum(a[1::4]) > sum(a[2::4]) + sum(a[3::4])


def greedy_predict_the_winner(a: list[int]) -> bool:
    lead, sign = 0, 1
    while a:
        lead += sign * a.pop(0 if a[0] > a[-1] else -1)
        sign = -sign
    return lead >= 0


def greedy_stone_game_ii(a: list[int]) -> int:
    totals, i, m, turn = [0, 0], 0, 1, 0
    while i < len(a):
        totals[turn] += sum(a[i : i + 2 * m])
        i, m, turn = i + 2 * m, 2 * m, 1 - turn
    return totals[0]


def greedy_stone_game_iii(a: list[int]) -> str:
    lead, sign = 0, 1
    while a:
        gain, count = max((sum(a[:k]), k) for k in (1, 2, 3))
        lead, sign, a = lead + sign * gain, -sign, a[count:]
    return "Tie" if lead == 0 else "Alice" if lead > 0 else "Bob"


def greedy_stone_game_vi(a: list[int], b: list[int]) -> int:
    left, lead = list(range(len(a))), 0
    for turn in range(len(a)):
        own = b if turn % 2 else a
        stone = max(left, key=own.__getitem__)
        left.remove(stone)
        lead += -own[stone] if turn % 2 else own[stone]
    return (lead > 0) - (lead < 0)
