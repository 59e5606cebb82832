#include "session.h"

#include <climits>
#include <iostream>

Session::Vertex* Session::vertexFor(const Layout& layout) {
    auto& owner = store_[rules_.key(layout)];
    if (!owner) {
        owner = std::make_unique<Vertex>();
        owner->id = nextId_++;
        owner->layout = layout;
        owner->verdict = rules_.judge(layout);
    }
    return owner.get();
}

std::vector<Session::Vertex*> Session::sweep(Vertex* start, int limit, bool expand) {
    std::vector<Vertex*> order{start};
    start->visit = ++epoch_;
    std::size_t head = 0;
    for (int step = 0; step < limit && head < order.size(); ++step) {
        for (const std::size_t stop = order.size(); head < stop; ++head) {
            Vertex* v = order[head];
            if (expand && v->verdict == Verdict::Open && v->outgoing.empty()) {
                for (Play play : rules_.plays(v->layout)) {
                    Vertex* w = vertexFor(Rules::apply(v->layout, play));
                    if (!w->incoming.empty() && w->incoming.back() == v) continue;
                    w->incoming.push_back(v);
                    v->outgoing.push_back(w);
                }
            }
            for (Vertex* w : v->outgoing) {
                if (w->visit == epoch_) continue;
                w->visit = epoch_;
                order.push_back(w);
            }
        }
    }
    return order;
}

void Session::discard() {
    Store().swap(store_);
    current_ = nullptr;
    nextId_ = 0;
}

void Session::rebuild() {
    discard();
    current_ = vertexFor(game_);
    sweep(current_, horizon_, true);
}

bool Session::takeTurn(char player, Play play) {
    if (player != game_.back() || game_[play.to] != '.' || rules_.judge(game_) != Verdict::Open) return false;
    if (rules_.mustSlide(game_) != (play.from >= 0)) return false;
    if (play.from >= 0 && game_[play.from] != player) return false;
    game_ = Rules::apply(game_, play);
    if (!current_) return true;

    current_ = vertexFor(game_);
    sweep(current_, horizon_, true);
    const auto lost = [this](const Vertex* v) { return v->visit != epoch_; };
    for (Vertex* v : sweep(current_, INT_MAX, false))
        v->incoming.erase(std::remove_if(v->incoming.begin(), v->incoming.end(), lost), v->incoming.end());
    for (auto it = store_.begin(); it != store_.end();)
        it = lost(it->second.get()) ? store_.erase(it) : std::next(it);
    return true;
}

void Session::print() const {
    std::vector<const Vertex*> sorted;
    for (const auto& entry : store_) sorted.push_back(entry.second.get());
    std::sort(sorted.begin(), sorted.end(), [](auto* a, auto* b) { return a->id < b->id; });
    std::cout << "Graph of " << sorted.size() << " nodes\n";
    for (const Vertex* v : sorted) {
        std::cout << "Node " << v->id << '\n';
        for (int r = 0; r < rules_.side; ++r)
            std::cout.write(v->layout.data() + r * rules_.side, rules_.side) << '\n';
        switch (v->verdict) {
            case Verdict::XWins: std::cout << "x wins\n"; break;
            case Verdict::OWins: std::cout << "o wins\n"; break;
            case Verdict::Draw: std::cout << "draw\n"; break;
            case Verdict::Open: break;
        }
        std::cout << "links from:";
        for (const Vertex* w : v->incoming) std::cout << ' ' << w->id;
        std::cout << "\nlinks to:";
        for (const Vertex* w : v->outgoing) std::cout << ' ' << w->id;
        std::cout << '\n';
    }
}

void Session::evaluate() {
    if (current_->outgoing.empty()) {
        std::cout << "No plays to consider\n";
        return;
    }
    const int n = rules_.side;
    for (Play play : rules_.plays(game_)) {
        int ends[4] = {};
        for (const Vertex* v : sweep(vertexFor(Rules::apply(game_, play)), INT_MAX, false))
            if (v->outgoing.empty()) ++ends[static_cast<int>(v->verdict)];
        std::cout << game_.back();
        if (play.from >= 0) std::cout << " from (" << play.from / n << ',' << play.from % n << ')';
        std::cout << " to (" << play.to / n << ',' << play.to % n << "): " << ends[0] << " x wins / " << ends[1]
                  << " o wins / " << ends[2] << " draw / " << ends[3] << " unknown\n";
    }
}

bool Session::run(const Command& command) {
    const auto& name = command.name;
    const auto& a = command.args;
    const int n = rules_.side;
    if (name == "place" || name == "move") {
        if (std::any_of(a.begin(), a.end(), [n](int k) { return k < 0 || k >= n; })) return false;
        const int first = a[0] * n + a[1];
        return takeTurn(command.player, name == "place" ? Play{-1, first} : Play{first, a[2] * n + a[3]});
    }
    if (name == "new_board" && a[0] > 0) {
        discard();
        rules_.side = a[0];
        game_ = rules_.blank();
    } else if (name == "create_graph" && a[0] >= 0) {
        horizon_ = a[0];
        rebuild();
    } else if (name == "merge_rotations_and_flips") {
        rules_.symmetry = true;
        if (current_) rebuild();
    } else if (name == "maximum_tokens" && a[0] > 0) {
        rules_.supply = a[0];
        if (current_) rebuild();
    } else if (name == "print_graph" && current_) {
        print();
    } else if (name == "evaluate" && current_) {
        evaluate();
    } else {
        return false;
    }
    return true;
}
