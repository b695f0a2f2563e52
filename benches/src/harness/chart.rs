//! Draws every workload's lead as an SVG chart, with a line of dots for each family.

use super::{Row, Table};

const WIDTH: f64 = 860.0;
const LABELS: f64 = 230.0;
const PLOT: f64 = 600.0;
const TOP: f64 = 60.0;
const LINE: f64 = 20.0;
/// The powers of two at the two ends of the axis. A lead beyond them is drawn at the end.
const ENDS: [i32; 2] = [-3, 5];
const AHEAD: &str = "#1f6feb";
const BEHIND: &str = "#cf222e";

fn place(lead: f64) -> f64 {
    let [low, high] = ENDS.map(f64::from);
    LABELS + PLOT * (lead.log2().clamp(low, high) - low) / (high - low)
}

pub fn leads(tables: &[Table]) -> String {
    let families: Vec<(&Table, f64)> = (tables.iter())
        .filter_map(|table| Some((table, table.mean_lead()?)))
        .collect();
    let bottom = TOP + LINE * families.len() as f64;
    let height = bottom + 12.0;
    let mut parts = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="#1f2328">"##
        ),
        format!(r#"<rect width="{WIDTH}" height="{height}" fill="white"/>"#),
        r#"<text x="12" y="24" font-size="15" font-weight="bold">Speed as a multiple of the fastest peer's: a dot for each workload, and a bar at the geometric mean</text>"#.to_owned(),
    ];
    for lead in (ENDS[0]..=ENDS[1]).map(|power| 2f64.powi(power)) {
        let (x, colour) = (place(lead), if lead == 1.0 { "#1f2328" } else { "#d0d7de" });
        parts.push(format!(
            r#"<path d="M{x:.1} {TOP} V{bottom}" stroke="{colour}"/><text x="{x:.1}" y="{}" text-anchor="middle">{lead}</text>"#,
            TOP - 8.0
        ));
    }
    for (index, (table, mean)) in families.into_iter().enumerate() {
        let y = TOP + LINE * (index as f64 + 0.5);
        let dot = |lead: f64| {
            let (x, colour) = (place(lead), if lead < 1.0 { BEHIND } else { AHEAD });
            format!(r#"<circle cx="{x:.1}" cy="{y}" r="4" fill="{colour}" opacity="0.5"/>"#)
        };
        let dots: String = table.rows.iter().filter_map(Row::lead).map(dot).collect();
        parts.push(format!(
            r#"<text x="{}" y="{}" text-anchor="end">{}</text>{dots}<rect x="{:.1}" y="{}" width="2" height="16"/>"#,
            LABELS - 12.0,
            y + 4.0,
            table.title,
            place(mean) - 1.0,
            y - 8.0
        ));
    }
    parts.push("</svg>\n".to_owned());
    parts.join("\n")
}
