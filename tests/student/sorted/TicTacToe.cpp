#include "TicTacToe.h"
#include <algorithm>
#include <iostream>

Graph::Graph() : m_current(0), m_size(0), m_depth(0), m_counter(0), m_merge(false) {}

Graph::~Graph()
{
    Destroy();
}

void Graph::Destroy()
{
    for (size_t i = 0; i < m_all.size(); i++)
        delete m_all[i];
    m_all.clear();
    m_counter = 0;
}

Status Graph::Judge(const string& s)
{
    int n = m_size, down = 0, up = 0, blanks = 0;
    vector<int> sums(2 * n, 0);
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++)
        {
            char ch = s[r * n + c];
            int v = (ch == 'x') - (ch == 'o');
            if (v == 0) blanks++;
            sums[r] += v;
            sums[n + c] += v;
            if (r == c) down += v;
            if (r + c == n - 1) up += v;
        }
    sums.push_back(down);
    sums.push_back(up);
    for (size_t i = 0; i < sums.size(); i++)
    {
        if (sums[i] == n) return X_WON;
        if (sums[i] == -n) return O_WON;
    }
    return blanks ? PLAYING : TIED;
}

char Graph::Player(const string& s)
{
    size_t used = s.size() - count(s.begin(), s.end(), '_');
    return used % 2 ? 'o' : 'x';
}

// transposing and flipping in turn goes through all eight versions
string Graph::Normalize(string s)
{
    string best = s;
    int n = m_size;
    for (int step = 0; step < 7; step++)
    {
        for (int r = 0; r < n; r++)
        {
            if (step % 2)
                reverse(s.begin() + r * n, s.begin() + (r + 1) * n);
            else
                for (int c = 0; c < r; c++) swap(s[r * n + c], s[c * n + r]);
        }
        if (s < best) best = s;
    }
    return best;
}

static bool Before(const Node* a, const string& s)
{
    return a->squares < s;
}

Node* Graph::Get(const string& s)
{
    string key = m_merge ? Normalize(s) : s;
    vector<Node*>::iterator spot = lower_bound(m_all.begin(), m_all.end(), key, Before);
    if (spot != m_all.end() && (*spot)->squares == key)
        return *spot;
    Node* fresh = new Node();
    fresh->number = ++m_counter;
    fresh->squares = key;
    fresh->status = Judge(key);
    m_all.insert(spot, fresh);
    return fresh;
}

// Returns the nodes in breadth first order, with seen set on each.
vector<Node*> Graph::Grow()
{
    for (size_t i = 0; i < m_all.size(); i++)
        m_all[i]->seen = false;
    vector<Node*> order(1, m_current);
    m_current->seen = true;
    size_t head = 0;
    for (int level = 0; level < m_depth && head < order.size(); level++)
    {
        for (size_t stop = order.size(); head < stop; head++)
        {
            Node* p = order[head];
            if (p->status == PLAYING && p->children.empty())
            {
                char who = Player(p->squares);
                for (size_t k = 0; k < p->squares.size(); k++)
                {
                    if (p->squares[k] != '_') continue;
                    string next = p->squares;
                    next[k] = who;
                    Node* kid = Get(next);
                    if (kid->parents.empty() || kid->parents.back() != p)
                    {
                        kid->parents.push_back(p);
                        p->children.push_back(kid);
                    }
                }
            }
            for (size_t k = 0; k < p->children.size(); k++)
                if (!p->children[k]->seen)
                {
                    p->children[k]->seen = true;
                    order.push_back(p->children[k]);
                }
        }
    }
    return order;
}

void Graph::NewBoard(int n)
{
    if (n < 1) { cerr << "Bad size." << endl; return; }
    m_size = n;
    m_board.assign(n * n, '_');
    CreateGraph(0);
}

void Graph::CreateGraph(int d)
{
    if (m_size == 0) return;
    Destroy();
    m_depth = d;
    m_current = Get(m_board);
    Grow();
}

void Graph::Merge()
{
    m_merge = true;
    CreateGraph(m_depth);
}

void Graph::Place(char c, int row, int col)
{
    if (row < 0 || col < 0 || row >= m_size || col >= m_size || m_board[row * m_size + col] != '_'
        || c != Player(m_board) || m_current->status != PLAYING)
    {
        cerr << "That move is not allowed." << endl;
        return;
    }
    m_board[row * m_size + col] = c;
    m_current = Get(m_board);
    vector<Node*> alive = Grow();

    for (size_t i = 0; i < alive.size(); i++)
    {
        vector<Node*> kept;
        for (size_t k = 0; k < alive[i]->parents.size(); k++)
            if (alive[i]->parents[k]->seen) kept.push_back(alive[i]->parents[k]);
        alive[i]->parents.swap(kept);
    }
    size_t i = 0;
    while (i < m_all.size())
    {
        if (m_all[i]->seen)
            i++;
        else
        {
            delete m_all[i];
            m_all.erase(m_all.begin() + i);
        }
    }
}

void Graph::Print()
{
    const char* words[] = { "", "x wins\n", "o wins\n", "draw\n" };
    for (size_t i = 0; i < m_all.size(); i++)
    {
        Node* p = m_all[i];
        cout << "Node #" << p->number << "\n";
        for (int r = 0; r < m_size; r++)
            cout << p->squares.substr(r * m_size, m_size) << "\n";
        cout << words[p->status] << "links from:";
        for (size_t k = 0; k < p->parents.size(); k++) cout << " " << p->parents[k]->number;
        cout << "\nlinks to:";
        for (size_t k = 0; k < p->children.size(); k++) cout << " " << p->children[k]->number;
        cout << "\n" << endl;
    }
}

void Graph::Evaluate()
{
    if (!m_current || m_current->children.empty())
    {
        cout << "Nothing to evaluate." << endl;
        return;
    }
    vector<Node*> order = Grow();
    for (size_t i = order.size(); i-- > 0;)
    {
        Node* p = order[i];
        fill(p->outcomes, p->outcomes + 4, 0);
        if (p->children.empty()) p->outcomes[p->status] = 1;
        for (size_t k = 0; k < p->children.size(); k++)
            for (int s = 0; s < 4; s++) p->outcomes[s] += p->children[k]->outcomes[s];
    }
    char who = Player(m_board);
    for (size_t k = 0; k < m_board.size(); k++)
    {
        if (m_board[k] != '_') continue;
        string next = m_board;
        next[k] = who;
        long long* o = Get(next)->outcomes;
        cout << who << " at (" << k / m_size << "," << k % m_size << "): " << o[X_WON] << " x wins, "
             << o[O_WON] << " o wins, " << o[TIED] << " draws, " << o[PLAYING] << " unknown" << endl;
    }
}
