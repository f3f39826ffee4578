//! `limbic completions`

use crate::failure::{Failure, print};
use clap_complete::Shell;

pub(crate) fn completions(shell: Shell, mut command: clap::Command) -> Result<(), Failure> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "limbic", &mut script);
    print(&String::from_utf8_lossy(&script))
}
