//! The `limbic` program.

fn main() -> std::process::ExitCode {
    limbic::main()
}
