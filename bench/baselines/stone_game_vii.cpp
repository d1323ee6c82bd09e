// Stone Game VII by a table of all stretches. Reads the stones, and prints the first player's lead.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    std::vector<int> before{0};
    for (int stone; scanf("%d", &stone) == 1;) before.push_back(before.back() + stone);
    int n = before.size() - 1;
    std::vector<std::vector<int>> lead(n + 1, std::vector<int>(n + 1));
    for (int i = n - 1; i >= 0; i--)
        for (int j = i + 1; j <= n; j++)
            lead[i][j] = std::max(before[j] - before[i + 1] - lead[i + 1][j], before[j - 1] - before[i] - lead[i][j - 1]);
    printf("%d\n", lead[0][n]);
}
