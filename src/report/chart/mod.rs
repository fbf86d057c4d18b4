//! Charts, all in one design: the finding as a title, a key, then the plot.
//!
//! A plot is plain data. It lays itself out on a canvas by measuring its text, and plotters draws the canvas as SVG,
//! from which resvg makes the PNG. A value that is not finite is left out. No text is turned on its side: axis labels
//! sit above or below.

mod axis;
mod bars;
mod canvas;
mod colour;
mod columns;
mod curves;
mod heat_map;
mod histograms;
mod intervals;
mod panel;
#[cfg(feature = "png")]
mod picture;
mod quantiles;
mod render;
mod rows;
#[cfg(all(test, feature = "png"))]
mod samples;
#[cfg(all(test, feature = "png"))]
mod tests;
mod text;
mod tornado;

pub use axis::{Axis, AxisUnit};
pub use bars::{Arrangement, BarRow, Bars};
pub use canvas::ChartWidth;
pub use colour::{Colour, LegendEntry};
pub use curves::{CurvePanel, Curves, Reference, Series, XValues};
pub use heat_map::HeatMap;
pub use histograms::{HistogramPanel, Histograms};
pub use intervals::{IntervalPanel, IntervalRow, Intervals};
pub use panel::PanelSize;
pub use quantiles::{QuantileRow, Quantiles};
pub use tornado::{Tornado, TornadoEnd, TornadoRow};

use super::table::Table;
use crate::source::Error;
use canvas::Canvas;
use text::Style;

#[derive(Clone, Debug)]
pub struct Chart {
    /// States the finding.
    pub title: String,
    /// Says what is drawn. It may be empty.
    pub subtitle: String,
    pub plot: Plot,
}

#[derive(Clone, Debug)]
pub enum Plot {
    Curves(Curves),
    Histograms(Histograms),
    Bars(Bars),
    Intervals(Intervals),
    Tornado(Tornado),
    HeatMap(HeatMap),
    Quantiles(Quantiles),
}

/// What every kind of plot can do.
trait Drawable {
    fn draw(&self, canvas: &mut Canvas);
    fn table(&self) -> Table;
}

impl Chart {
    pub fn new(title: impl Into<String>, subtitle: impl Into<String>, plot: Plot) -> Chart {
        Chart { title: title.into(), subtitle: subtitle.into(), plot }
    }

    /// A picture 720 pixels wide that shrinks to fit. It has no ids or style sheet, so a page may hold many inline.
    pub fn to_svg(&self) -> Result<String, Error> {
        render::svg(&self.lay_out(), &self.title)
    }

    /// The plot alone, for a page that sets the title and subtitle in its own type.
    pub fn to_untitled_svg(&self, format: ChartWidth) -> Result<String, Error> {
        render::svg(&self.lay_out_plot(format), &self.title)
    }

    #[cfg(feature = "png")]
    pub fn to_png(&self) -> Result<Vec<u8>, Error> {
        picture::png(&self.to_svg()?)
    }

    /// The picture in each form that this build can make, under its extension.
    pub(crate) fn pictures(&self) -> Result<Vec<(&'static str, Vec<u8>)>, Error> {
        let svg = self.to_svg()?;
        Ok(vec![
            ("svg", svg.as_bytes().into()),
            #[cfg(feature = "png")]
            ("png", picture::png(&svg)?),
        ])
    }

    /// The numbers behind the picture.
    pub fn table(&self) -> Table {
        self.figure().table()
    }

    fn figure(&self) -> &dyn Drawable {
        match &self.plot {
            Plot::Curves(plot) => plot,
            Plot::Histograms(plot) => plot,
            Plot::Bars(plot) => plot,
            Plot::Intervals(plot) => plot,
            Plot::Tornado(plot) => plot,
            Plot::HeatMap(plot) => plot,
            Plot::Quantiles(plot) => plot,
        }
    }

    fn lay_out_plot(&self, format: ChartWidth) -> Canvas {
        let mut canvas = Canvas::new(format);
        self.figure().draw(&mut canvas);
        canvas
    }

    fn lay_out(&self) -> Canvas {
        let mut canvas = Canvas::new(ChartWidth::Wide);
        canvas.paragraph(&self.title, Style::TITLE, canvas.page);
        canvas.y += 3.0;
        canvas.paragraph(&self.subtitle, Style::SUBTITLE, canvas.page);
        canvas.y += 12.0;
        self.figure().draw(&mut canvas);
        canvas
    }
}
