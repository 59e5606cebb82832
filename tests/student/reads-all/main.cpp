// A model-written HW8 solution that reads all its input first, and walks below each move.
#include <iostream>
#include "session.h"

int main() {
    const std::vector<Command> script = parseScript(std::cin);
    Session session;
    for (const Command& command : script)
        if (!session.run(command)) std::cerr << "Rejected: " << command.name << '\n';
}
