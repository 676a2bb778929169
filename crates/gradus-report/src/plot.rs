//! Charts as SVG: panels of lines with bands, or of histograms, over one shared legend.

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::series::DashedLineSeries;

use crate::ReportError;

const FONT: &str = "DejaVu Sans, Verdana, sans-serif";
/// Okabe and Ito's colours, which stay apart without colour vision.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(120, 120, 120),
    RGBColor(0, 0, 0),
];
const PANEL: (u32, u32) = (470, 340);
const HEADER: u32 = 62;
const LEGEND_ROW: u32 = 22;
const LEGEND_COLUMN: u32 = 305;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    Solid,
    Dashed,
    Bars,
    Points,
}

/// One line or histogram. Each point is `[x, y, low, high]`, where low to high is shaded.
#[derive(Clone, Debug)]
pub struct Series {
    label: String,
    look: usize,
    style: Style,
    points: Vec<[f64; 4]>,
}

impl Series {
    /// A line. `look`, from 0 to 7, picks its colour and its marker. Points that are not finite are left out.
    pub fn line(label: impl Into<String>, look: usize, points: impl IntoIterator<Item = [f64; 4]>) -> Self {
        let points = points.into_iter().filter(|point| point.iter().all(|value| value.is_finite())).collect();
        Self { label: label.into(), look: look % COLOURS.len(), style: Style::Solid, points }
    }

    /// The same line in dashes.
    pub fn dashed(self) -> Self {
        Self { style: Style::Dashed, ..self }
    }

    /// The same points as bars, which are evenly spaced and centred on x.
    pub fn bars(self) -> Self {
        Self { style: Style::Bars, ..self }
    }

    /// The same points with no line between them.
    pub fn points(self) -> Self {
        Self { style: Style::Points, ..self }
    }

    fn half_width(&self) -> f64 {
        match &self.points[..] {
            [first, second, ..] if self.style == Style::Bars => (second[0] - first[0]) / 2.0,
            _ => 0.0,
        }
    }
}

/// One pair of axes.
#[derive(Clone, Debug)]
pub struct Panel {
    title: String,
    labels: [String; 2],
    series: Vec<Series>,
    logarithmic: [bool; 2],
}

impl Panel {
    /// With a title and the labels of the x and y axes.
    pub fn new(title: impl Into<String>, x_label: &str, y_label: &str, series: Vec<Series>) -> Self {
        Self { title: title.into(), labels: [x_label, y_label].map(str::to_owned), series, logarithmic: [false; 2] }
    }

    /// Makes the x or the y axis logarithmic. Points that are not positive on it are left out.
    pub fn logarithmic(mut self, x: bool, y: bool) -> Self {
        for series in &mut self.series {
            let place =
                |point: &[f64; 4]| std::array::from_fn(|i| if [x, y][i.min(1)] { point[i].log10() } else { point[i] });
            series.points =
                series.points.iter().map(place).filter(|p: &[f64; 4]| p.iter().all(|v| v.is_finite())).collect();
        }
        Self { logarithmic: [x, y], ..self }
    }
}

/// Draws the panels in rows of `columns`. Panels with the same y label share their y range.
pub fn figure(title: &str, subtitle: &str, panels: &[Panel], columns: usize) -> Result<String, ReportError> {
    let mut legend: Vec<&Series> = Vec::new();
    for series in panels.iter().flat_map(|panel| &panel.series) {
        if legend.iter().all(|other| other.label != series.label) {
            legend.push(series);
        }
    }
    let columns = columns.clamp(1, 8);
    let (rows, width) =
        (panels.len().div_ceil(columns).max(1), (PANEL.0 * columns as u32).max(if title.is_empty() { 0 } else { 680 }));
    let (per_row, body) = (width / LEGEND_COLUMN, PANEL.1 * rows as u32);
    let header = if title.is_empty() { 0 } else { HEADER };
    let height = header + body + LEGEND_ROW * (legend.len() as u32).div_ceil(per_row) + 14;
    let mut svg = String::new();
    let mut draw = || -> Drawn {
        let root = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
        root.fill(&WHITE)?;
        root.draw_text(title, &(FONT, 21, FontStyle::Bold).into_font().into(), (16, 14))?;
        root.draw_text(subtitle, &(FONT, 15).into_font().color(&RGBColor(70, 70, 70)), (16, 40))?;
        let (charts, below) = root.margin(header, 0, 0, 0).split_vertically(body);
        for (panel, area) in panels.iter().zip(charts.split_evenly((rows, columns))) {
            let alike =
                panels.iter().filter(|other| other.labels[1] == panel.labels[1]).flat_map(|other| &other.series);
            let values = alike.flat_map(|series| &series.points).flat_map(|point| &point[1..]).copied();
            let (low, high) = span(values.chain((!panel.logarithmic[1]).then_some(0.0)));
            let margin = 0.04 * (high - low);
            draw_panel(&area, panel, (if low == 0.0 { low } else { low - margin }, high + margin))?;
        }
        for (series, index) in legend.iter().zip(0..) {
            let (x, y) = (24 + index % per_row * (width / per_row), 12 + index / per_row * LEGEND_ROW);
            draw_key(&below, series, (x as i32, y as i32))?;
        }
        root.present()
    };
    draw().map_err(ReportError::new)?;
    Ok(svg)
}

fn span(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let (low, high) = values.fold((f64::MAX, f64::MIN), |(low, high), value| (value.min(low), value.max(high)));
    if low > high {
        (0.0, 1.0)
    } else {
        (low, if high - low > 1e-9 * high.abs() { high } else { low + 1.0 + low.abs() })
    }
}

/// Three significant digits, or two on a logarithmic axis, without trailing zeros.
fn tick(value: f64, logarithmic: bool) -> String {
    let value = if logarithmic { 10_f64.powf(value) } else { (value * 1e9).round() / 1e9 + 0.0 };
    format!("{value:.*e}", if logarithmic { 1 } else { 2 }).parse::<f64>().unwrap_or(value).to_string()
}

fn draw_panel(area: &Area<'_>, panel: &Panel, (bottom, top): (f64, f64)) -> Drawn {
    let edges = |series: &Series| {
        let half = series.half_width();
        series.points.iter().flat_map(|point| [point[0] - half, point[0] + half]).collect::<Vec<f64>>()
    };
    let (left, right) = span(panel.series.iter().flat_map(edges));
    let (left, right) = if panel.logarithmic[0] { (left - 0.05, right + 0.05) } else { (left, right) };
    let mut chart = ChartBuilder::on(area)
        .caption(&panel.title, (FONT, 17))
        .margin(10)
        .margin_right(20)
        .x_label_area_size(42)
        .y_label_area_size(62)
        .build_cartesian_2d(left..right, bottom..top)?;
    // On a long logarithmic axis, few enough ticks that they fall on whole powers of ten.
    let ticks = |axis: usize, span: f64| if panel.logarithmic[axis] && span > 1.5 { span as usize + 2 } else { 8 };
    chart
        .configure_mesh()
        .max_light_lines(0)
        .bold_line_style(RGBColor(230, 230, 230))
        .label_style((FONT, 14))
        .axis_desc_style((FONT, 15))
        .x_labels(ticks(0, right - left))
        .y_labels(ticks(1, top - bottom))
        .x_label_formatter(&|&x| tick(x, panel.logarithmic[0]))
        .y_label_formatter(&|&y| tick(y, panel.logarithmic[1]))
        .x_desc(&panel.labels[0])
        .y_desc(&panel.labels[1])
        .draw()?;
    panel.series.iter().try_for_each(|series| draw_area(&mut chart, series))?;
    panel
        .series
        .iter()
        .filter(|series| series.style != Style::Bars)
        .try_for_each(|series| draw_line(&mut chart, series))
}

fn draw_area(chart: &mut Chart<'_, '_>, series: &Series) -> Drawn {
    let (colour, points, half) = (COLOURS[series.look], series.points.iter(), series.half_width());
    if series.style == Style::Bars {
        let bar = |&[x, y, ..]: &[f64; 4]| {
            Rectangle::new([(x - 0.94 * half, 0.0), (x + 0.94 * half, y)], colour.mix(0.45).filled())
        };
        chart.draw_series(points.clone().map(bar))?;
        chart.draw_series(points.map(|&[x, _, low, high]| PathElement::new([(x, low), (x, high)], colour)))?;
    } else if series.style != Style::Points {
        let outline: Vec<_> = points.clone().map(|p| (p[0], p[2])).chain(points.rev().map(|p| (p[0], p[3]))).collect();
        chart.draw_series([Polygon::new(outline, colour.mix(0.14).filled())])?;
    }
    Ok(())
}

/// A shape for each look, so that lines stay apart in grey print too.
fn marker(look: usize) -> Vec<(i32, i32)> {
    match look {
        0 | 6 => vec![(-3, -3), (3, -3), (3, 3), (-3, 3)],
        1 => vec![(0, -4), (4, 3), (-4, 3)],
        2 | 7 => vec![(0, -4), (4, 0), (0, 4), (-4, 0)],
        3 => vec![(0, 4), (4, -3), (-4, -3)],
        4 => vec![(4, 0), (-3, 4), (-3, -4)],
        _ => vec![(-4, 0), (3, 4), (3, -4)],
    }
}

fn draw_line(chart: &mut Chart<'_, '_>, series: &Series) -> Drawn {
    let (colour, line) = (COLOURS[series.look], series.points.iter().map(|point| (point[0], point[1])));
    if series.style == Style::Dashed {
        chart.draw_series(DashedLineSeries::new(line, 6, 5, colour.stroke_width(2)))?;
    } else {
        let is_line = series.style == Style::Solid;
        chart.draw_series(LineSeries::new(line.clone().filter(|_| is_line), colour.stroke_width(2)))?;
        let marked = line.step_by(if is_line { series.points.len().div_ceil(16).max(1) } else { 1 });
        chart
            .draw_series(marked.map(|at| EmptyElement::at(at) + Polygon::new(marker(series.look), colour.filled())))?;
    }
    Ok(())
}

fn draw_key(area: &Area<'_>, series: &Series, (x, y): (i32, i32)) -> Drawn {
    let colour = COLOURS[series.look];
    let stroke =
        |from: i32, to: i32| area.draw(&PathElement::new([(x + from, y), (x + to, y)], colour.stroke_width(2)));
    match series.style {
        Style::Bars => area.draw(&Rectangle::new([(x + 4, y - 6), (x + 24, y + 6)], colour.mix(0.45).filled()))?,
        Style::Dashed => [0, 11, 22].into_iter().try_for_each(|from| stroke(from, from + 6))?,
        Style::Solid | Style::Points => {
            if series.style == Style::Solid {
                stroke(0, 28)?;
            }
            area.draw(&(EmptyElement::at((x + 14, y)) + Polygon::new(marker(series.look), colour.filled())))?;
        }
    }
    area.draw_text(&series.label, &(FONT, 15).into_font().into(), (x + 35, y - 5))
}
