#pragma once

#include <istream>
#include <string>
#include <vector>

struct Command {
    std::string name;
    char player = ' ';
    std::vector<int> args;
};

std::vector<Command> parseScript(std::istream& in);
