//! Numbers as people read them.

/// A number in about three figures.
pub(super) fn format_number(value: f32) -> String {
    match value.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-4..1e6).contains(&size) => format!("{value:.1e}"),
        size if size >= 100.0 || value.fract() == 0.0 => format!("{value:.0}"),
        10.0.. => format!("{value:.1}"),
        0.01.. => format!("{value:.2}"),
        _ => format!("{value:.4}"),
    }
}

/// A reading on a scale of this span, in which what is next to nothing reads as nothing.
pub(super) fn format_reading(value: f32, span: f32) -> String {
    format_number(if value.abs() < span.abs() * 0.005 { 0.0 } else { value })
}

/// Seconds as a clock shows them.
pub(super) fn format_time(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_about_three_figures_and_clocks_carry() {
        let shown = [0.0, 3.0, 0.256, -12.34, 1234.5, 4e-10].map(format_number);
        assert_eq!(shown, ["0", "3", "0.26", "-12.3", "1234", "4.0e-10"]);
        assert_eq!([0.1, 59.96, 754.3].map(format_time), ["0:00.1", "1:00.0", "12:34.3"]);
    }
}
