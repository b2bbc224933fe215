//! Bar charts, with a panel for each principal dataset and the best format on top.

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::run::{Dataset, Measurement, Run};
use crate::formats::is_surp;
use crate::workloads::Operation;

/// The datasets that get a panel. The tables have all of them.
const PANELS: [&str; 12] = [
    "log",
    "minecraft_savedata",
    "mk48",
    "small_objects",
    "string_heavy",
    "nested_deep",
    "binary_blobs",
    "mixed_api_events",
    "numeric_heavy",
    "mesh",
    "mesh_packed",
    "one_record",
];
const COLUMNS: usize = 3;

// Lengths in pixels.
const PANEL_WIDTH: u32 = 345;
const HEADER_HEIGHT: u32 = 70;
const MARGIN: i32 = 16;
const ROW_HEIGHT: i32 = 17;
const BAR_START: i32 = 146;
const LONGEST_BAR: f64 = 125.0;

// No text colour has enough contrast on both a light and a dark page, so a chart brings its own paper.
const PAPER: RGBColor = RGBColor(0xf6, 0xf8, 0xfa);
const INK: RGBColor = RGBColor(0x1f, 0x23, 0x28);
const SURP: RGBColor = RGBColor(0x09, 0x5c, 0xc4);
const PEER: RGBColor = RGBColor(0x9a, 0xa4, 0xaf);

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub struct Chart {
    pub file_stem: &'static str,
    title: &'static str,
    operation: Operation,
    quantity: Quantity,
}

#[derive(Clone, Copy)]
enum Quantity {
    Size,
    Throughput,
}

pub const ALL: [Chart; 3] = [
    Chart {
        file_stem: "serialized-size",
        title: "Serialized size",
        operation: Operation::Encode,
        quantity: Quantity::Size,
    },
    Chart {
        file_stem: "encode-throughput",
        title: "Encode throughput",
        operation: Operation::Encode,
        quantity: Quantity::Throughput,
    },
    Chart {
        file_stem: "decode-throughput",
        title: "Decode throughput",
        operation: Operation::Decode,
        quantity: Quantity::Throughput,
    },
];

impl Chart {
    /// Gives the chart as SVG.
    pub fn draw(&self, run: &Run) -> Result<String> {
        let find = |name| run.datasets.iter().find(|dataset| dataset.name == name);
        let datasets: Vec<_> = PANELS.into_iter().filter_map(find).collect();
        let rows = datasets.len().div_ceil(COLUMNS);
        let most_bars = datasets.iter().map(|it| it.measurements(self.operation).count()).max();
        // The title and the gap below take the room of three bars.
        let panel_height = (most_bars.unwrap_or(0) as u32 + 3) * ROW_HEIGHT as u32;
        let size = (PANEL_WIDTH * COLUMNS as u32, HEADER_HEIGHT + panel_height * rows as u32);

        let mut svg = String::new();
        {
            let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
            page.fill(&PAPER)?;
            let (header, body) = page.split_vertically(HEADER_HEIGHT);
            let caption = format!(
                "{} Version {}, {} mode.",
                self.quantity.explanation(),
                run.version,
                run.mode.name()
            );
            header.draw_text(
                self.title,
                &text(26, FontStyle::Bold, &INK, HPos::Left),
                (MARGIN, 26),
            )?;
            header.draw_text(
                &caption,
                &text(16, FontStyle::Normal, &INK, HPos::Left),
                (MARGIN, 52),
            )?;
            for (panel, dataset) in body.split_evenly((rows, COLUMNS)).iter().zip(datasets) {
                self.draw_panel(panel, dataset)?;
            }
            page.present()?;
        }
        Ok(svg)
    }

    fn draw_panel(&self, panel: &Area<'_>, dataset: &Dataset) -> Result<()> {
        let measurements = dataset.measurements(self.operation);
        let mut bars: Vec<_> =
            measurements.map(|one| (self.quantity.of(dataset, one), &*one.format)).collect();
        bars.sort_by(|a, b| match self.quantity {
            Quantity::Size => a.0.total_cmp(&b.0),
            Quantity::Throughput => b.0.total_cmp(&a.0),
        });
        let longest = bars.iter().map(|bar| bar.0).fold(0.0, f64::max);

        panel.draw_text(
            &dataset.name,
            &text(18, FontStyle::Bold, &INK, HPos::Left),
            (MARGIN, 14),
        )?;
        for (row, (value, format)) in (2..).zip(bars) {
            let y = row * ROW_HEIGHT + 4;
            let end = BAR_START + (value / longest * LONGEST_BAR).ceil() as i32;
            let (fill, ink) = if is_surp(format) { (SURP, &SURP) } else { (PEER, &INK) };
            panel.draw(&Rectangle::new([(BAR_START, y - 6), (end, y + 6)], fill.filled()))?;
            panel.draw_text(
                format,
                &text(15, FontStyle::Normal, ink, HPos::Right),
                (BAR_START - 6, y),
            )?;
            panel.draw_text(
                &self.quantity.label(value),
                &text(14, FontStyle::Normal, ink, HPos::Left),
                (end + 5, y),
            )?;
        }
        Ok(())
    }
}

impl Quantity {
    fn of(self, dataset: &Dataset, measurement: &Measurement) -> f64 {
        match self {
            Self::Size => measurement.size as f64,
            Self::Throughput => dataset.throughput(measurement),
        }
    }

    fn explanation(self) -> &'static str {
        match self {
            Self::Size => "Shorter is better.",
            Self::Throughput => {
                "MB/s of the dataset's size as MessagePack with names. Longer is better."
            }
        }
    }

    fn label(self, value: f64) -> String {
        match self {
            Self::Size if value >= 1e6 => format!("{:.2} MB", value / 1e6),
            Self::Size if value >= 1e3 => format!("{:.1} kB", value / 1e3),
            Self::Size => format!("{value} B"),
            Self::Throughput => format!("{value:.0}"),
        }
    }
}

fn text(size: u32, style: FontStyle, colour: &RGBColor, anchor: HPos) -> TextStyle<'static> {
    ("sans-serif", size, style).into_font().color(colour).pos(Pos::new(anchor, VPos::Center))
}
