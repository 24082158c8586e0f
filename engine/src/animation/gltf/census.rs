//! Counts what a file's JSON holds before it is parsed, when it would take a hundred times the room.

use crate::animation::Skeleton;
use crate::animation::error::{Result, require};

const MOST_VALUES: usize = 1 << 23;

/// Anything that is malformed is left for the parser to report.
pub(super) fn check(json: &[u8]) -> Result<()> {
    let (mut values, mut nodes, mut depth) = (0, 0, 0_usize);
    let (mut rest, mut root_key) = (json, &[][..]);
    while let Some((&byte, after)) = rest.split_first() {
        rest = after;
        match byte {
            b'"' => {
                let text = take_string(&mut rest);
                root_key = if depth == 1 { text } else { root_key };
            }
            b']' | b'}' => depth = depth.saturating_sub(1),
            // Each comes before one value, but for the bracket of a list that is empty.
            b'[' | b'{' | b',' => {
                depth += usize::from(byte != b',');
                values += 1;
                nodes += usize::from(depth == 2 && root_key == b"nodes");
            }
            _ => {}
        }
    }
    let rule = format_args!("at most {}", Skeleton::MOST_BONES);
    require(nodes <= Skeleton::MOST_BONES, "the number of nodes", rule, nodes)?;
    let rule = format_args!("at most {MOST_VALUES}");
    require(values <= MOST_VALUES, "the number of values in its JSON", rule, values)
}

/// Takes what is left of a string, and its closing quote.
fn take_string<'a>(rest: &mut &'a [u8]) -> &'a [u8] {
    let mut is_escaped = false;
    let end = rest.iter().position(|&byte| {
        let is_end = byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    });
    let (text, after) = rest.split_at(end.unwrap_or(rest.len()));
    *rest = after.get(1..).unwrap_or_default();
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_roots_nodes_are_counted_and_nothing_in_a_string() {
        let list = |count| vec![r#"{"name":"\\\",{[","children":[1,2]}"#; count].join(",");
        let file = |count| {
            let other = list(70_000);
            format!(
                r#"{{"scenes":[{{"nodes":[{other}]}}],"nodes":[{}],"a":[{other}]}}"#,
                list(count)
            )
        };
        assert!(check(file(65_535).as_bytes()).is_ok());
        assert!(check(file(65_536).as_bytes()).is_err());
    }
}
