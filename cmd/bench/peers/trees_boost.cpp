// Seconds per weighted random arborescence (Boost random_spanning_tree, on denseWeights of package sampling's tests);
// check = 1e6 * the mean weight of a tree's edges.
// Build: g++ -O2 -DNDEBUG trees_boost.cpp -o trees_boost. Usage: trees_boost N
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/random_spanning_tree.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <chrono>
#include <cstdint>
#include <cstdio>

struct Edge { double weight; };

int main(int argc, char **argv) {
  using namespace boost;
  using clock = std::chrono::steady_clock;
  const int n = argc > 1 ? std::atoi(argv[1]) : 10;
  mt19937 rng(1);
  std::vector<std::pair<int, int>> ends;
  std::vector<Edge> weights;
  std::vector<int> counts;
  std::uint64_t seed = 1;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      std::uint64_t z = seed += 0x9E3779B97F4A7C15;
      z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9;
      z = (z ^ z >> 27) * 0x94D049BB133111EB;
      counts.push_back((z ^ z >> 31) % 100 + 1);
      if (i != j) ends.push_back({i, j}), weights.push_back({double(counts.back())});
    }
  compressed_sparse_row_graph<directedS, no_property, Edge> g(edges_are_sorted, ends.begin(), ends.end(), weights.begin(), n);
  std::vector<std::size_t> parent(n);
  std::vector<default_color_type> color(n);
  auto draw = [&] { random_spanning_tree(g, rng, std::size_t(0), parent.data(), get(&Edge::weight, g), color.data()); };
  const int trees = 20000;
  auto start = clock::now();
  for (int k = 0; k < trees; k++) draw();
  double seconds = std::chrono::duration<double>(clock::now() - start).count(), weight = 0;
  for (int k = 0; k < trees; k++) {
    draw();
    for (int i = 1; i < n; i++) weight += counts[i * n + parent[i]];
  }
  std::printf("seconds=%.4g %.0f\n", seconds / trees, 1e6 * weight / trees / (n - 1));
}
