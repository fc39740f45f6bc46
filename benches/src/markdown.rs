//! Tables, and the generated blocks of a page.

/// A table whose first column has labels and whose others have figures.
pub(crate) fn table(
    corner: &str,
    columns: impl IntoIterator<Item = impl ToString>,
    rows: impl IntoIterator<Item = (String, Vec<String>)>,
) -> String {
    let columns: Vec<String> = columns.into_iter().map(|column| column.to_string()).collect();
    let heading =
        format!("| {corner} | {} |\n|---|{}\n", columns.join(" | "), "--:|".repeat(columns.len()));
    rows.into_iter().fold(heading, |table, (label, cells)| {
        table + &format!("| {label} | {} |\n", cells.join(" | "))
    })
}

/// A number of bytes, in the largest unit that divides it.
pub(crate) fn size(len: usize) -> String {
    match len.trailing_zeros() {
        20.. => format!("{} MiB", len >> 20),
        10.. => format!("{} KiB", len >> 10),
        _ => format!("{len} B"),
    }
}

fn markers(name: &str) -> [String; 2] {
    [format!("<!-- begin {name} -->\n"), format!("<!-- end {name} -->")]
}

/// `page` with `text` between the two markers of `name`, if it has them.
pub(crate) fn replace_block(page: &str, name: &str, text: &str) -> Option<String> {
    let [begin, end] = markers(name);
    let (before, rest) = page.split_once(&begin)?;
    Some(format!("{before}{begin}{text}{end}{}", rest.split_once(&end)?.1))
}

/// The same, but a page without the block gets it at its end.
pub(crate) fn replace_or_add_block(page: &str, name: &str, text: &str) -> String {
    let [begin, end] = markers(name);
    replace_block(page, name, text).unwrap_or_else(|| format!("{page}\n{begin}{text}{end}\n"))
}

#[test]
fn another_cpu_adds_a_block_and_the_same_one_replaces_its_own() {
    let page = replace_or_add_block("intro\n", "A", "old\n");
    let page = replace_or_add_block(&page, "B", "other\n");
    assert_eq!(
        replace_or_add_block(&page, "A", "new\n"),
        "intro\n\n<!-- begin A -->\nnew\n<!-- end A -->\n\n<!-- begin B -->\nother\n<!-- end B -->\n"
    );
}
