#include <algorithm>
#include <ostream>

#include "game.hpp"

namespace ttt {

void Graph::reset(int n) {
  nodes_ = decltype(nodes_)();
  current_ = nullptr;
  n_ = n;
  game_ = State();
  game_.cells.assign(n * n, '.');
}

void Graph::build(int d) {
  nodes_ = decltype(nodes_)();
  next_id_ = 0;
  depth_ = d;
  current_ = intern(game_);
  extend();
}

void Graph::enable_merging() {
  merging_ = true;
  if (current_) build(depth_);
}

void Graph::limit_tokens(int m) {
  limit_ = m;
  if (current_) build(depth_);
}

Node* Graph::intern(const State& s) {
  auto& slot = nodes_[key(s)];
  if (!slot) {
    slot.reset(new Node);
    slot->id = next_id_++;
    slot->state = s;
  }
  return slot.get();
}

void Graph::extend() {
  for (auto& kv : nodes_) kv.second->seen = false;
  current_->seen = true;
  std::vector<Node*> layer{current_};
  for (int ply = 0; ply < depth_ && !layer.empty(); ++ply) {
    std::vector<Node*> next;
    for (Node* node : layer) {
      if (node->out.empty()) {
        for (Move m : moves(node->state)) {
          Node* child = intern(apply(node->state, m));
          if (!child->in.empty() && child->in.back() == node) continue;
          child->in.push_back(node);
          node->out.push_back(child);
        }
      }
      for (Node* child : node->out) {
        if (!child->seen) next.push_back(child);
        child->seen = true;
      }
    }
    layer.swap(next);
  }
}

void Graph::collect() {
  for (auto& kv : nodes_) kv.second->seen = false;
  current_->seen = true;
  std::vector<Node*> stack{current_};
  while (!stack.empty()) {
    Node* node = stack.back();
    stack.pop_back();
    for (Node* child : node->out) {
      if (!child->seen) stack.push_back(child);
      child->seen = true;
    }
  }
  for (auto& kv : nodes_) {
    auto& in = kv.second->in;
    in.erase(std::remove_if(in.begin(), in.end(), [](Node* p) { return !p->seen; }), in.end());
  }
  for (auto it = nodes_.begin(); it != nodes_.end();)
    it = it->second->seen ? std::next(it) : nodes_.erase(it);
}

void Graph::print(std::ostream& os) const {
  static const char* const kNames[] = {"x wins", "o wins", "draw"};
  std::vector<const Node*> order;
  for (auto& kv : nodes_) order.push_back(kv.second.get());
  std::sort(order.begin(), order.end(), [](const Node* a, const Node* b) { return a->id < b->id; });
  os << "graph has " << order.size() << " nodes\n";
  for (const Node* node : order) {
    os << "node #" << node->id << '\n';
    for (int i = 0; i < n_; ++i) os.write(&node->state.cells[i * n_], n_) << '\n';
    if (node->state.verdict != kOpen) os << kNames[node->state.verdict] << '\n';
    os << "links from:";
    for (const Node* p : node->in) os << ' ' << p->id;
    os << "\nlinks to:";
    for (const Node* p : node->out) os << ' ' << p->id;
    os << "\n\n";
  }
}

Graph::Score Graph::score(const Node* node, int ply, Scores& scores) const {
  Score total{};
  if (ply == depth_ || node->out.empty()) {
    total[node->state.verdict] = 1;
    return total;
  }
  if (static_cast<int>(scores.size()) <= ply) scores.resize(ply + 1);
  auto found = scores[ply].find(node);
  if (found != scores[ply].end()) return found->second;
  for (const Node* child : node->out) {
    Score part = score(child, ply + 1, scores);
    for (int v = 0; v < 4; ++v) total[v] += part[v];
  }
  scores[ply][node] = total;
  return total;
}

void Graph::evaluate(std::ostream& os) const {
  if (!current_ || current_->out.empty()) {
    os << "no choices\n";
    return;
  }
  Scores scores;
  os << "choices for " << game_.player << ":\n";
  for (Move m : moves(game_)) {
    Score s = score(nodes_.at(key(apply(game_, m))).get(), 1, scores);
    if (m.source >= 0) os << '(' << m.source / n_ << ',' << m.source % n_ << ") -> ";
    os << '(' << m.target / n_ << ',' << m.target % n_ << ") x wins: " << s[kXWins]
       << ", o wins: " << s[kOWins] << ", draws: " << s[kDraw] << ", unknown: " << s[kOpen] << '\n';
  }
}

}  // namespace ttt
