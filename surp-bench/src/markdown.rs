//! Just enough Markdown for tables.

/// Makes `text` read as itself in a paragraph or a table cell.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    let mut in_word = false;
    for character in text.chars() {
        match character {
            // An underscore after a letter cannot open emphasis, and names are full of them.
            '_' if in_word => escaped.push(character),
            '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '$' | '#' => {
                escaped.extend(['\\', character]);
            }
            _ if character.is_control() => escaped.push(' '),
            _ => escaped.push(character),
        }
        in_word = character.is_alphanumeric();
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::escape;

    #[test]
    fn markup_stays_text() {
        assert_eq!(escape("v1.0 <b>|[x](y)\n"), r"v1.0 \<b\>\|\[x\](y) ");
        assert_eq!(escape("_mesh_packed_"), r"\_mesh_packed_");
    }
}
