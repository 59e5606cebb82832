#include <utility>

#include "game.hpp"

namespace ttt {

std::vector<Move> Graph::moves(const State& s) const {
  std::vector<Move> result;
  if (s.verdict != kOpen) return result;
  std::vector<int> sources;
  if (!sliding(s)) {
    sources.push_back(-1);
  } else {
    for (int k = 0; k < n_ * n_; ++k)
      if (s.cells[k] == s.player) sources.push_back(k);
  }
  for (int source : sources)
    for (int k = 0; k < n_ * n_; ++k)
      if (s.cells[k] == '.') result.push_back({source, k});
  return result;
}

State Graph::apply(State s, Move m) const {
  if (m.source < 0) ++s.placed;
  else s.cells[m.source] = '.';
  s.cells[m.target] = s.player;

  auto line = [&](int start, int step) {
    for (int k = 0; k < n_; ++k)
      if (s.cells[start + k * step] != s.player) return false;
    return true;
  };
  if (line(m.target / n_ * n_, 1) || line(m.target % n_, n_) || line(0, n_ + 1) ||
      line(n_ - 1, n_ - 1)) {
    s.verdict = s.player == 'x' ? kXWins : kOWins;
  } else if (s.placed == n_ * n_) {
    s.verdict = kDraw;
  }
  s.player = s.player == 'x' ? 'o' : 'x';
  return s;
}

// In Achi the same board can come up on either player's turn.
std::string Graph::key(const State& s) const {
  std::string best = s.cells;
  if (merging_) {
    std::string view = s.cells;
    for (int step = 0; step < 7; ++step) {
      for (int i = 0; i < n_; ++i) {
        if (step % 2 == 0) {
          for (int j = 0; j < i; ++j) std::swap(view[i * n_ + j], view[j * n_ + i]);
        } else {
          for (int j = 0; j < n_ / 2; ++j) std::swap(view[i * n_ + j], view[i * n_ + n_ - 1 - j]);
        }
      }
      if (view < best) best = view;
    }
  }
  return best + s.player;
}

bool Graph::place(char c, int i, int j) {
  return inside(i, j) && !sliding(game_) && play(c, {-1, i * n_ + j});
}

bool Graph::move(char c, int i1, int j1, int i2, int j2) {
  return inside(i1, j1) && inside(i2, j2) && sliding(game_) &&
         game_.cells[i1 * n_ + j1] == c && play(c, {i1 * n_ + j1, i2 * n_ + j2});
}

bool Graph::play(char c, Move m) {
  if (c != game_.player || game_.verdict != kOpen || game_.cells[m.target] != '.') return false;
  game_ = apply(std::move(game_), m);
  if (current_) {
    current_ = intern(game_);
    extend();
    collect();
  }
  return true;
}

}  // namespace ttt
