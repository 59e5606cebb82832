// A model-written HW8 solution with a hash map and the tokens of Achi.
#include <iostream>

#include "game.hpp"

static int read_int() {
  int value = 0;
  std::cin >> value;
  return value;
}

int main() {
  ttt::Graph graph;
  for (std::string word; std::cin >> word;) {
    bool ok = true;
    if (word == "new_board") {
      graph.reset(read_int());
    } else if (word == "create_graph") {
      graph.build(read_int());
    } else if (word == "maximum_tokens") {
      graph.limit_tokens(read_int());
    } else if (word == "merge_rotations_and_flips") {
      graph.enable_merging();
    } else if (word == "print_graph") {
      graph.print(std::cout);
    } else if (word == "evaluate") {
      graph.evaluate(std::cout);
    } else if (word == "place" || word == "move") {
      char c;
      int i, j, k, l;
      std::cin >> c >> i >> j;
      if (word == "place") {
        ok = graph.place(c, i, j);
      } else {
        std::cin >> k >> l;
        ok = graph.move(c, i, j, k, l);
      }
    } else {
      ok = false;
    }
    if (!ok) std::cerr << "error: cannot do " << word << '\n';
  }
}
