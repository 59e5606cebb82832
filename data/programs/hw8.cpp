// A small, model-written HW8 program to try benchmarks and gates on. It has neither merging nor
// tokens. It finds a position in a std::map; with -DLINEAR it searches a vector instead, and with
// -DWASTE=N it looks each position up N more times.
#include <algorithm>
#include <array>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#ifndef WASTE
#define WASTE 0
#endif

struct Node {
  int id;
  std::string cells;
  std::vector<Node *> from, to;
};

int side = 0, depth = -1, next_id = 0;
std::string board;
std::vector<std::unique_ptr<Node>> nodes;
std::map<std::string, Node *> by_cells;

char turn(const std::string &cells) {
  return std::count(cells.begin(), cells.end(), 'x') > std::count(cells.begin(), cells.end(), 'o') ? 'o' : 'x';
}

// 0 and 1 for a win of x and of o, 2 for a draw, and 3 while the game goes on.
int result(const std::string &cells) {
  std::vector<std::array<int, 2>> lines = {{0, side + 1}, {side - 1, side - 1}};
  for (int i = 0; i < side; i++) lines.insert(lines.end(), {{i * side, 1}, {i, side}});
  for (auto [start, step] : lines) {
    int same = 0;
    while (same < side && cells[start + same * step] == cells[start]) same++;
    if (same == side && cells[start] != '.') return cells[start] == 'o';
  }
  return cells.find('.') == std::string::npos ? 2 : 3;
}

__attribute__((noinline)) Node *find(const std::string &cells) {
  asm volatile("" ::: "memory");  // so that a wasted call is really made
#ifdef LINEAR
  for (auto &node : nodes)
    if (node->cells == cells) return node.get();
  return nullptr;
#else
  auto found = by_cells.find(cells);
  return found == by_cells.end() ? nullptr : found->second;
#endif
}

Node *node_of(const std::string &cells) {
  for (int again = 0; again < WASTE; again++) find(cells);
  if (Node *known = find(cells)) return known;
  nodes.push_back(std::make_unique<Node>(Node{next_id++, cells, {}, {}}));
  return by_cells[cells] = nodes.back().get();
}

// The nodes that can be reached from `start`, expanding those fewer than `reach` moves away.
std::set<Node *> walk(Node *start, int reach) {
  std::set<Node *> seen = {start};
  for (std::vector<Node *> layer = {start}, next; !layer.empty(); layer.swap(next), next.clear(), reach--)
    for (Node *node : layer) {
      if (reach > 0 && node->to.empty() && result(node->cells) == 3)
        for (int at = 0; at < side * side; at++) {
          if (node->cells[at] != '.') continue;
          std::string cells = node->cells;
          cells[at] = turn(cells);
          node->to.push_back(node_of(cells));
          node->to.back()->from.push_back(node);
        }
      for (Node *child : node->to)
        if (seen.insert(child).second) next.push_back(child);
    }
  return seen;
}

void update() {
  std::set<Node *> kept = walk(node_of(board), depth);
  for (auto &node : nodes) {
    std::erase_if(node->from, [&](Node *parent) { return !kept.count(parent); });
    if (!kept.count(node.get())) by_cells.erase(node->cells);
  }
  std::erase_if(nodes, [&](auto &node) { return !kept.count(node.get()); });
}

void print_graph() {
  const char *results[] = {"x wins\n", "o wins\n", "draw\n", ""};
  for (auto &node : nodes) {
    std::cout << "node " << node->id << "\n";
    for (int at = 0; at < side * side; at++) std::cout << node->cells[at] << ((at + 1) % side ? ' ' : '\n');
    std::cout << results[result(node->cells)] << "has links from: ";
    for (Node *parent : node->from) std::cout << " " << parent->id;
    std::cout << "\nhas links to: ";
    for (Node *child : node->to) std::cout << " " << child->id;
    std::cout << "\n\n";
  }
}

void evaluate() {
  for (Node *child : node_of(board)->to) {
    int at = std::mismatch(board.begin(), board.end(), child->cells.begin()).first - board.begin(), ends[4] = {};
    for (Node *node : walk(child, 0)) ends[result(node->cells)] += node->to.empty();
    std::cout << "(" << at / side << "," << at % side << "): x wins " << ends[0] << ", o wins " << ends[1]
              << ", draw " << ends[2] << ", unknown " << ends[3] << "\n";
  }
}

int main() {
  for (std::string word; std::cin >> word;) {
    if (word == "new_board" || word == "create_graph") nodes.clear(), by_cells.clear(), next_id = 0, depth = -1;
    if (word == "new_board" && std::cin >> side) board.assign(side * side, '.');
    if (word == "create_graph" && std::cin >> depth) update();
    if (word == "print_graph") print_graph();
    if (word == "evaluate" && depth >= 0) evaluate();
    char mark;
    if (int row, col; word == "place" && std::cin >> mark >> row >> col) {
      bool inside = row >= 0 && row < side && col >= 0 && col < side;
      if (!inside || mark != turn(board) || board[row * side + col] != '.' || result(board) != 3) continue;
      board[row * side + col] = mark;
      if (depth >= 0) update();
    }
  }
}
