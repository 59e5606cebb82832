//! The `noughts` program.

#[global_allocator]
static ALLOCATOR: noughts::CountingAllocator = noughts::CountingAllocator;

fn main() -> std::process::ExitCode {
    noughts::command_line()
}
