#pragma once

#include <algorithm>
#include <string>
#include <vector>

// A Layout is the squares in reading order followed by the player to move.
using Layout = std::string;

enum class Verdict { XWins, OWins, Draw, Open };

struct Play {
    int from;  // -1 for a token out of the supply
    int to;
};

struct Rules {
    int side = 3;
    int supply = 0;  // 0 means no limit
    bool symmetry = false;

    int area() const { return side * side; }
    Layout blank() const { return std::string(area(), '.') + 'x'; }

    bool mustSlide(const Layout& s) const {
        return supply > 0 && std::count(s.begin(), s.end() - 1, s.back()) >= supply;
    }

    Verdict judge(const Layout& s) const {
        const char last = s.back() == 'x' ? 'o' : 'x';
        std::vector<int> lines(2 * side + 2);
        int filled = 0;
        for (int k = 0; k < area(); ++k) {
            filled += s[k] != '.';
            if (s[k] != last) continue;
            const int r = k / side, c = k % side;
            ++lines[r];
            ++lines[side + c];
            lines[2 * side] += r == c;
            lines[2 * side + 1] += r + c == side - 1;
        }
        if (std::count(lines.begin(), lines.end(), side)) return last == 'x' ? Verdict::XWins : Verdict::OWins;
        return filled == area() ? Verdict::Draw : Verdict::Open;
    }

    std::vector<Play> plays(const Layout& s) const {
        std::vector<int> sources;
        if (!mustSlide(s)) sources.push_back(-1);
        else
            for (int k = 0; k < area(); ++k)
                if (s[k] == s.back()) sources.push_back(k);
        std::vector<Play> all;
        for (int from : sources)
            for (int to = 0; to < area(); ++to)
                if (s[to] == '.') all.push_back({from, to});
        return all;
    }

    static Layout apply(Layout s, Play p) {
        if (p.from >= 0) s[p.from] = '.';
        s[p.to] = s.back();
        s.back() = s.back() == 'x' ? 'o' : 'x';
        return s;
    }

    Layout key(Layout s) const {
        if (!symmetry) return s;
        Layout best = s;
        for (int round = 0; round < 4; ++round) {
            for (int r = 0; r < side; ++r)
                for (int c = 0; c < r; ++c) std::swap(s[r * side + c], s[c * side + r]);
            if (s > best) best = s;
            for (int r = 0; r < side; ++r) std::reverse(s.begin() + r * side, s.begin() + (r + 1) * side);
            if (s > best) best = s;
        }
        return best;
    }
};
