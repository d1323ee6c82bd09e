//! Lays a plot out from the top down: title, caption, key, frame and axes.

use lastone_core::{Convention, Game, Input, InputKind, Pattern, ShelfGame, Status, shelf};

use crate::axis::{Axis, grouped};
use crate::cloud::Cloud;
use crate::drawing::{Anchor, Area, Cells, Colour, Drawing, PAPER, Shape, Text, mix, text_width};
use crate::{Plot, Shows};

const INK: Colour = [29, 36, 51];
const MUTED: Colour = [85, 94, 110];
const RULE: Colour = [226, 229, 234];
const POINT: Colour = [28, 79, 156];
const PREPERIOD: Colour = [232, 232, 236];
const PERIOD: Colour = [255, 226, 168];
const PERIOD_EDGE: Colour = [176, 96, 0];
/// The shades of a density run through these.
const RAMP: [Colour; 3] = [[150, 196, 230], [48, 112, 186], [12, 24, 72]];
const SHADES: u8 = 15;

/// Rules may be long, and are cut short. A caption says what is proved, so it has room on the narrowest sheet.
const LINES_OF_A_TITLE: usize = 3;
const LINES_OF_A_CAPTION: usize = 20;

const MARGIN: f32 = 14.0;
const LABEL: f32 = 13.0;
/// The room between the frame and the points.
const INSET: f32 = 7.0;
/// The height of each value's row in a density of few values.
const STRIPE: f32 = 14.0;

/// How many cells a density may have each way, so that none is smaller than a pixel.
pub fn cells_across(width: f32) -> usize {
    (width * 0.4) as usize
}

pub fn draw(plot: &Plot) -> Drawing {
    let (subject, x_name, y_name) = match plot.shows {
        Shows::Grundy => ("Grundy values", "heap size", "Grundy value"),
        Shows::Outcomes => ("Outcomes", "heap size", "the player to move"),
        Shows::Grid => ("Losing positions", "heap 1", "heap 2"),
    };
    let names = |input: Input| match input.kind {
        InputKind::List | InputKind::Bag if plot.shows == Shows::Grid => {
            vec![format!("{}[0]", input.name), format!("{}[1]", input.name)]
        }
        _ => vec![input.name],
    };
    let open: Vec<String> = plot.rules.inputs().into_iter().filter(|input| !input.has_start).flat_map(names).collect();
    let (x_name, y_name) = match &open[..] {
        [x, y] if plot.shows == Shows::Grid => (x.as_str(), y.as_str()),
        [x] if plot.shows != Shows::Grid => (x.as_str(), y_name),
        _ => (x_name, y_name),
    };
    let title = format!("{subject} of {}", name(&plot.rules));
    let width = if plot.shows == Shows::Grid { plot.width.min(660.0) } else { plot.width };
    let mut sheet = Sheet { width, top: MARGIN, shapes: Vec::new() };
    sheet.paragraph(&title, if width < 500.0 { 15.0 } else { 19.0 }, INK, LINES_OF_A_TITLE);
    sheet.paragraph(&plot.caption, 14.0, MUTED, LINES_OF_A_CAPTION);
    let marks = plot.pattern.as_ref().and_then(|pattern| Marks::of(pattern, plot.cloud.reach.0));
    sheet.key(plot, marks.as_ref());

    let frame = Frame::new(plot, width, sheet.top + 8.0);
    marks.iter().for_each(|marks| sheet.bands(marks, &frame));
    sheet.axes(plot, &frame, x_name, y_name);
    marks.iter().for_each(|marks| sheet.period_edges(marks, &frame));
    match plot.cloud.dots() {
        Some(dots) => sheet.dots(dots, &frame),
        None => sheet.density(&plot.cloud, &frame),
    }
    let description = format!("{title}, for heaps up to {}. {}", plot.to, plot.caption);
    Drawing { width, height: (frame.area.bottom + 40.0 + MARGIN).ceil(), description, shapes: sheet.shapes }
}

/// The game's name, or else its rules.
fn name(game: &Game) -> String {
    let shelved = || {
        shelf().iter().find(|shelved| shelved.text.parse().is_ok_and(|it: Game| it == *game || it.misere() == *game))
    };
    let title = if game.is_program() { shelved().map(ShelfGame::title) } else { game.named().map(|named| named.title) };
    match title {
        Some(title) if game.convention() == Convention::Misere => format!("{title}, where the last move loses"),
        Some(title) => title.to_owned(),
        None => game.to_string().replace('\n', "; ").chars().take(300).collect(),
    }
}

/// The box that holds the points, and its axes.
struct Frame {
    area: Area,
    x: Axis,
    y: Axis,
}

impl Frame {
    fn new(plot: &Plot, width: f32, top: f32) -> Self {
        let Cloud { reach, cell, .. } = plot.cloud;
        let highest = if plot.shows == Shows::Outcomes { reach.1.max(1) } else { reach.1 };
        let left = (MARGIN
            + 34.0
            + [0, highest]
                .map(|value| text_width(&y_label(plot.shows, value), LABEL))
                .into_iter()
                .fold(12.0, f32::max))
        .ceil();
        let right = (width - MARGIN - text_width(&grouped(reach.0), LABEL) / 2.0).floor();
        let height = match plot.shows {
            Shows::Grundy => (width * 0.44).max(220.0).round(),
            Shows::Outcomes => 160.0,
            Shows::Grid => right - left,
        };
        // A density ends with a whole cell.
        let last =
            |reach: u64, cell: u64| if plot.cloud.dots().is_some() { reach } else { reach / cell * cell + (cell - 1) };
        Self {
            area: Area { left, top, right, bottom: top + height },
            x: Axis { last: last(reach.0, cell.0), start: left + INSET, end: right - INSET },
            y: Axis { last: last(highest, cell.1), start: top + height - INSET, end: top + INSET },
        }
    }
}

/// A period that starts within the plot.
struct Marks {
    preperiod: u64,
    period: u64,
    is_proved: bool,
}

impl Marks {
    fn of(pattern: &Pattern, last: u64) -> Option<Self> {
        let preperiod = pattern.preperiod.to_u64().filter(|preperiod| *preperiod <= last)?;
        Some(Self { preperiod, period: pattern.period.to_u64()?, is_proved: pattern.status == Status::Proved })
    }
}

struct Sheet {
    width: f32,
    /// Where the next line of the heading goes.
    top: f32,
    shapes: Vec<Shape>,
}

impl Sheet {
    fn block(&mut self, [left, top, right, bottom]: [f32; 4], colour: Colour) {
        self.shapes.push(Shape::Block(Area { left, top, right, bottom }, colour));
    }

    fn label(&mut self, words: String, at: (f32, f32), anchor: Anchor) {
        self.shapes.push(Shape::Text(Text { words, at, anchor, size: LABEL, colour: MUTED, is_turned: false }));
    }

    /// Text across the sheet, cut short after `most_lines`.
    fn paragraph(&mut self, text: &str, size: f32, colour: Colour, most_lines: usize) {
        let mut rest = text;
        for line in 1..=most_lines {
            let is_last = line == most_lines;
            let is_too_wide = |end: &usize| text_width(&rest[..*end], size) > self.width - 2.0 * (MARGIN + size);
            let overflow = rest.char_indices().map(|(at, _)| at).find(is_too_wide);
            let end = overflow.map_or(rest.len(), |at| rest[..at].rfind(' ').filter(|_| !is_last).unwrap_or(at));
            let words = format!("{}{}", &rest[..end], if is_last && overflow.is_some() { "…" } else { "" });
            let at = (MARGIN, self.top + size);
            self.shapes.push(Shape::Text(Text { words, at, anchor: Anchor::Start, size, colour, is_turned: false }));
            self.top += (size * 1.45).round();
            rest = rest[end..].trim_start();
            if rest.is_empty() {
                break;
            }
        }
    }

    /// Swatches that say what the bands and the shades mean.
    fn key(&mut self, plot: &Plot, marks: Option<&Marks>) {
        let mut entries = Vec::new();
        if let Some(Marks { preperiod, period, is_proved }) = marks {
            let certainty = if *is_proved { "proved" } else { "observed" };
            entries.extend((*preperiod > 0).then(|| (vec![PREPERIOD], format!("preperiod {}", grouped(*preperiod)))));
            entries.push((vec![PERIOD], format!("period {} ({certainty})", grouped(*period))));
        }
        let most = plot.cloud.counts().max().unwrap_or(0);
        if plot.cloud.dots().is_none() && most > 1 {
            let things = if plot.shows == Shows::Grid { "positions" } else { "heaps" };
            entries.push((palette()[1..].to_vec(), format!("1 to {} {things} a cell, log scale", grouped(most))));
        }
        let mut left = self.width;
        for (colours, words) in entries {
            let stripe = if colours.len() == 1 { 16.0 } else { 3.0 };
            let swatch = stripe * colours.len() as f32;
            let length = (swatch + 8.0 + text_width(&words, LABEL)).ceil();
            if left + length > self.width - MARGIN {
                (left, self.top) = (MARGIN, self.top + 22.0);
            }
            let (top, bottom) = (self.top - 16.0, self.top - 4.0);
            self.block([left, top - 1.0, left + swatch + 2.0, bottom + 1.0], MUTED);
            for (index, colour) in colours.into_iter().enumerate() {
                let start = left + 1.0 + stripe * index as f32;
                self.block([start, top, left + 1.0 + swatch, bottom], colour);
            }
            self.label(words, (left + swatch + 8.0, bottom - 1.0), Anchor::Start);
            left += length + 18.0;
        }
    }

    /// Tints the preperiod and the first period.
    fn bands(&mut self, marks: &Marks, Frame { area, x, .. }: &Frame) {
        let (start, end) = (x.edge(marks.preperiod), x.edge(marks.preperiod.saturating_add(marks.period)));
        self.block([x.start, area.top, start, area.bottom], PREPERIOD);
        self.block([start, area.top, end, area.bottom], PERIOD);
    }

    /// A line where each period starts, or only the first where they would crowd. An observed one is dashed.
    fn period_edges(&mut self, marks: &Marks, Frame { area, x, .. }: &Frame) {
        let has_room = marks.period as f32 * x.unit() >= 14.0;
        let starts = std::iter::successors(Some(marks.preperiod), |start| start.checked_add(marks.period));
        for (index, start) in starts.take_while(|start| *start <= x.last).enumerate() {
            if index > 0 && !has_room {
                break;
            }
            let (left, colour) = (x.edge(start).round(), mix(PERIOD_EDGE, PAPER, if index < 2 { 0.0 } else { 0.6 }));
            let dash = if marks.is_proved { area.bottom - area.top } else { 6.0 };
            for top in (area.top as usize..area.bottom as usize).step_by(dash as usize + 5) {
                self.block([left, top as f32, left + 1.0, (top as f32 + dash).min(area.bottom)], colour);
            }
        }
    }

    fn axes(&mut self, plot: &Plot, Frame { area, x, y }: &Frame, x_name: &str, y_name: &str) {
        let Area { left, top, right, bottom } = *area;
        let is_grid = plot.shows == Shows::Grid;
        let x_room = (text_width(&grouped(x.last), LABEL) + 16.0).max(40.0);
        for tick in y.ticks(if is_grid { x_room } else { 24.0 }) {
            let at = (y.middle(tick) - 0.5).round();
            self.block([left, at, right, at + 1.0], RULE);
            self.block([left - 4.0, at, left, at + 1.0], MUTED);
            self.label(y_label(plot.shows, tick), (left - 8.0, at + 5.0), Anchor::End);
        }
        for tick in x.ticks(x_room) {
            let at = (x.middle(tick) - 0.5).round();
            if is_grid {
                self.block([at, top, at + 1.0, bottom], RULE);
            }
            self.block([at, bottom, at + 1.0, bottom + 5.0], MUTED);
            self.label(grouped(tick), (at, bottom + 19.0), Anchor::Middle);
        }
        self.block([left, top, left + 1.0, bottom], MUTED);
        self.block([left, bottom, right, bottom + 1.0], MUTED);
        let names = [
            (x_name, (x.start.midpoint(x.end), bottom + 40.0), false),
            (y_name, (MARGIN + 12.0, top.midpoint(bottom)), true),
        ];
        self.shapes.extend(names.map(|(name, at, is_turned)| {
            Shape::Text(Text { words: name.to_owned(), at, anchor: Anchor::Middle, size: 14.0, colour: INK, is_turned })
        }));
    }

    fn dots(&mut self, dots: &[(u64, u64)], Frame { x, y, .. }: &Frame) {
        let centres = dots.iter().map(|&(across, up)| (x.middle(across), y.middle(up))).collect();
        let fewer_are_larger = (self.width / 20.0 / (dots.len() as f32).sqrt()).min(3.2);
        let radius = (0.42 * x.unit()).max(fewer_are_larger).clamp(1.5, 6.0);
        self.shapes.push(Shape::Dots { centres, radius, colour: POINT });
    }

    fn density(&mut self, cloud: &Cloud, Frame { x, y, .. }: &Frame) {
        let most = cloud.counts().max().unwrap_or(0) as f32;
        let shade = |count: u64| match count {
            0 => 0,
            _ if most < 2.0 => SHADES * 2 / 3,
            _ => 1 + ((count as f32).log(most) * f32::from(SHADES - 1)).round() as u8,
        };
        let (columns, rows) = cloud.size();
        let shades: Vec<u8> = cloud.counts().map(shade).collect();
        let mut raster = |top: f32, bottom: f32, shades: &[u8]| {
            let cells = Cells { columns, shades: shades.to_vec(), palette: palette() };
            self.shapes.push(Shape::Cells(Area { left: x.start, top, right: x.end, bottom }, cells));
        };
        if y.unit() < 1.5 * STRIPE {
            return raster(y.edge((rows as u64).saturating_mul(cloud.cell.1)), y.start, &shades);
        }
        for (value, row) in (0..).zip(shades.chunks(columns).rev()) {
            raster(y.middle(value) - STRIPE / 2.0, y.middle(value) + STRIPE / 2.0, row);
        }
    }
}

fn y_label(shows: Shows, value: u64) -> String {
    match (shows, value) {
        (Shows::Outcomes, 0) => "loses".to_owned(),
        (Shows::Outcomes, 1) => "wins".to_owned(),
        (Shows::Outcomes, _) => "ties".to_owned(),
        _ => grouped(value),
    }
}

/// Clear, and then the shades from light to dark.
fn palette() -> Vec<Colour> {
    let shade = |index: u8| match 2.0 * f32::from(index) / f32::from(SHADES - 1) {
        along @ ..1.0 => mix(RAMP[0], RAMP[1], along),
        along => mix(RAMP[1], RAMP[2], along - 1.0),
    };
    [PAPER].into_iter().chain((0..SHADES).map(shade)).collect()
}
