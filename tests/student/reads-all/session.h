#pragma once

#include <memory>
#include <unordered_map>
#include "rules.h"
#include "script.h"

class Session {
public:
    bool run(const Command& command);

private:
    struct Vertex {
        int id = 0;
        Layout layout;
        Verdict verdict = Verdict::Open;
        long visit = 0;
        std::vector<Vertex*> incoming, outgoing;
    };
    using Store = std::unordered_map<Layout, std::unique_ptr<Vertex>>;

    Vertex* vertexFor(const Layout& layout);
    std::vector<Vertex*> sweep(Vertex* start, int limit, bool expand);
    void discard();
    void rebuild();
    bool takeTurn(char player, Play play);
    void print() const;
    void evaluate();

    Rules rules_;
    Layout game_ = rules_.blank();
    Store store_;
    Vertex* current_ = nullptr;
    int horizon_ = 0;
    int nextId_ = 0;
    long epoch_ = 0;
};
