// Stone Game VIII by a running best. Reads two or more stones, and prints the first player's lead.
#include <algorithm>
#include <cstdio>
#include <vector>

int main() {
    std::vector<long long> before{0};
    for (long long stone; scanf("%lld", &stone) == 1;) before.push_back(before.back() + stone);
    long long best = before.back();
    for (int j = before.size() - 2; j >= 2; j--) best = std::max(best, before[j] - best);
    printf("%lld\n", best);
}
