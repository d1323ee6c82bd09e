// Stone Game II by a table over the first pile left and M. Reads the piles, and prints the first player's lead.
#include <algorithm>
#include <climits>
#include <cstdio>
#include <vector>

int main() {
    std::vector<int> before{0};
    for (int pile; scanf("%d", &pile) == 1;) before.push_back(before.back() + pile);
    int n = before.size() - 1;
    std::vector<std::vector<int>> lead(n + 1, std::vector<int>(n + 1));
    for (int i = n - 1; i >= 0; i--)
        for (int m = 1; m <= std::max(i, 1); m++) {
            int best = INT_MIN;
            for (int k = 1; k <= std::min(2 * m, n - i); k++)
                best = std::max(best, before[i + k] - before[i] - lead[i + k][std::max(m, k)]);
            lead[i][m] = best;
        }
    printf("%d\n", lead[0][1]);
}
