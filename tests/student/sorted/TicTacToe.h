// Homework 8
#pragma once
#include <string>
#include <vector>
using namespace std;

enum Status { PLAYING, X_WON, O_WON, TIED };

struct Node
{
    int number;
    string squares;
    Status status;
    bool seen;
    long long outcomes[4];      // indexed by Status
    vector<Node*> parents;
    vector<Node*> children;
};

class Graph
{
public:
    Graph();
    ~Graph();
    void NewBoard(int n);
    void CreateGraph(int d);
    void Merge();
    void Place(char c, int row, int col);
    void Print();
    void Evaluate();

private:
    Status Judge(const string& s);
    char Player(const string& s);
    string Normalize(string s);
    Node* Get(const string& s);
    vector<Node*> Grow();
    void Destroy();

    vector<Node*> m_all;
    Node* m_current;
    string m_board;
    int m_size, m_depth, m_counter;
    bool m_merge;
};
