//! Keeping names from a scenario as plain text, wherever they are written.

use std::borrow::Cow;

/// `name` as a cell of a CSV file. A spreadsheet would run a cell that starts like a formula, so such a
/// name gets the apostrophe that marks text.
pub fn cell(name: &str) -> Cow<'_, str> {
    if name.trim_start().starts_with(['=', '+', '-', '@']) {
        format!("'{name}").into()
    } else {
        name.into()
    }
}

/// `word` as one argument to a POSIX shell.
pub fn shell_word(word: &str) -> Cow<'_, str> {
    let plain = |letter: char| letter.is_ascii_alphanumeric() || "-_./=,:+".contains(letter);
    if !word.is_empty() && word.chars().all(plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}

/// Rows of cells as lines, with the first `left` columns set to the left and the rest to the right.
pub fn table(rows: &[Vec<String>], left: usize) -> String {
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max()
    };
    let widths: Vec<usize> = (0..columns).filter_map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            if column < left { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        });
        format!("{}\n", cells.collect::<Vec<_>>().join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_become_a_formula_or_a_command() {
        assert_eq!([cell("=1+1"), cell("blue-tang")], ["'=1+1", "blue-tang"]);
        assert_eq!([shell_word("a.b=1"), shell_word("it's $HOME")], ["a.b=1", r"'it'\''s $HOME'"]);
    }
}
