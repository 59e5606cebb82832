#include "script.h"

namespace {
int arity(const std::string& name) {
    if (name == "move") return 4;
    if (name == "place") return 2;
    return name == "new_board" || name == "create_graph" || name == "maximum_tokens";
}
}  // namespace

std::vector<Command> parseScript(std::istream& in) {
    std::vector<Command> script;
    for (std::string name; in >> name;) {
        Command command;
        command.name = name;
        command.args.resize(arity(name));
        if (command.args.size() > 1) in >> command.player;
        for (int& value : command.args) in >> value;
        if (in) script.push_back(std::move(command));
    }
    return script;
}
