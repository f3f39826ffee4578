//! Putting things that depend on each other in an order in which they can be worked out.

/// Orders `0..count` so that each item comes after all that it `needs`, and otherwise stays in place.
///
/// If that is impossible, the error is a cycle: items that each need the next, the last being the first
/// again.
pub fn in_order_of_need(
    count: usize,
    needs: impl Fn(usize, usize) -> bool,
) -> Result<Vec<usize>, Vec<usize>> {
    let mut ordered = Vec::new();
    let mut placed = vec![false; count];
    for first in 0..count {
        // Each entry is an item, and how far its needs have been looked through.
        let mut trail = vec![(first, 0)];
        while let Some((item, from)) = trail.pop().filter(|(item, _)| !placed[*item]) {
            let Some(needed) = (from..count).find(|other| !placed[*other] && needs(item, *other))
            else {
                placed[item] = true;
                ordered.push(item);
                continue;
            };
            trail.push((item, needed + 1));
            if let Some(start) = trail.iter().position(|(waiting, _)| *waiting == needed) {
                return Err(trail[start..]
                    .iter()
                    .map(|(waiting, _)| *waiting)
                    .chain([needed])
                    .collect());
            }
            trail.push((needed, 0));
        }
    }
    Ok(ordered)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(needs: &[(usize, usize)]) -> Result<Vec<usize>, Vec<usize>> {
        in_order_of_need(4, |item, other| needs.contains(&(item, other)))
    }

    #[test]
    fn only_what_is_needed_early_moves() {
        assert_eq!(order(&[]), Ok(vec![0, 1, 2, 3]));
        assert_eq!(order(&[(0, 3), (3, 2)]), Ok(vec![2, 3, 0, 1]));
    }

    #[test]
    fn a_cycle_is_given_without_what_merely_leads_to_it() {
        assert_eq!(order(&[(0, 1), (1, 2), (2, 1)]), Err(vec![1, 2, 1]));
        assert_eq!(order(&[(3, 3)]), Err(vec![3, 3]));
    }
}
