// hw8, with both extra credit options
#ifndef GAME_HPP
#define GAME_HPP

#include <array>
#include <iosfwd>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace ttt {

enum Verdict { kXWins, kOWins, kDraw, kOpen };

struct State {
  std::string cells;
  int placed = 0;
  char player = 'x';
  Verdict verdict = kOpen;
};

struct Move {
  int source;  // -1 when a new token is placed
  int target;
};

struct Node {
  int id = 0;
  State state;
  std::vector<Node*> in, out;
  bool seen = false;
};

class Graph {
 public:
  void reset(int n);
  void build(int d);
  void enable_merging();
  void limit_tokens(int m);
  bool place(char c, int i, int j);
  bool move(char c, int i1, int j1, int i2, int j2);
  void print(std::ostream& os) const;
  void evaluate(std::ostream& os) const;

 private:
  using Score = std::array<unsigned long long, 4>;
  using Scores = std::vector<std::unordered_map<const Node*, Score>>;

  bool inside(int i, int j) const { return i >= 0 && j >= 0 && i < n_ && j < n_; }
  bool sliding(const State& s) const { return limit_ > 0 && s.placed >= 2 * limit_; }
  std::vector<Move> moves(const State& s) const;
  State apply(State s, Move m) const;
  std::string key(const State& s) const;
  bool play(char c, Move m);
  Node* intern(const State& s);
  void extend();
  void collect();
  Score score(const Node* node, int ply, Scores& scores) const;

  std::unordered_map<std::string, std::unique_ptr<Node>> nodes_;
  Node* current_ = nullptr;
  State game_;
  int n_ = 0, depth_ = 0, limit_ = 0, next_id_ = 0;
  bool merging_ = false;
};

}  // namespace ttt

#endif
