// A model-written HW8 solution that keeps its nodes in a sorted vector.
#include <iostream>
#include "TicTacToe.h"

int main()
{
    Graph g;
    string word;
    int a, b;
    char c;
    while (cin >> word)
    {
        if (word == "new_board") { cin >> a; g.NewBoard(a); }
        else if (word == "place") { cin >> c >> a >> b; g.Place(c, a, b); }
        else if (word == "create_graph") { cin >> a; g.CreateGraph(a); }
        else if (word == "print_graph") g.Print();
        else if (word == "merge_rotations_and_flips") g.Merge();
        else if (word == "evaluate") g.Evaluate();
        else { cerr << "I don't know " << word << endl; getline(cin, word); }
    }
}
