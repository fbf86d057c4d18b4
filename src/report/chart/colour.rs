//! What each colour means.

use plotters::style::RGBColor;

pub const PAPER: RGBColor = RGBColor(255, 255, 255);
pub const INK: RGBColor = RGBColor(0x22, 0x22, 0x22);
pub const MUTED: RGBColor = RGBColor(0x5f, 0x63, 0x68);
pub const GRID: RGBColor = RGBColor(0xe2, 0xe4, 0xe7);
/// Behind a band that is a yardstick rather than a result.
pub const SHADE: RGBColor = RGBColor(0xec, 0xed, 0xef);

/// Six of Okabe and Ito's colours for colour-blind readers, then two that stand apart by being much darker.
const SIDES: [u32; 8] = [0x0072b2, 0xd55e00, 0x009e73, 0xe69f00, 0xcc79a7, 0x56b4e9, 0x332288, 0x661100];
/// Dark and light by turns, so that neighbours in a stack differ without their hue.
const CATEGORIES: [u32; 10] =
    [0x6f4c9b, 0x44aa99, 0x882255, 0xccb044, 0x117733, 0xee8866, 0x224466, 0x88bbdd, 0x8a6240, 0xdd99cc];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    /// Blue, red, green, orange, pink, sky blue, indigo, brown. After those they repeat in three other shades.
    Side(usize),
    /// A lighter shade of a side's colour, for a second figure about the same side.
    PaleSide(usize),
    /// A variant, cause, ending or anything else that is not a side. After ten they repeat in lighter shades.
    Category(usize),
    /// Grey.
    Baseline,
}

/// A name in a chart's key, and its colour.
#[derive(Clone, Debug, PartialEq)]
pub struct LegendEntry {
    pub name: String,
    pub colour: Colour,
}

impl LegendEntry {
    pub fn new(name: impl Into<String>, colour: Colour) -> LegendEntry {
        LegendEntry { name: name.into(), colour }
    }
}

impl Colour {
    /// As `#rrggbb`, for a page to match its charts.
    pub fn to_css(self) -> String {
        let RGBColor(red, green, blue) = self.rgb();
        format!("#{red:02x}{green:02x}{blue:02x}")
    }

    pub(super) fn rgb(self) -> RGBColor {
        match self {
            Colour::Side(index) => {
                // Each lap starts from another hue, so that sides which are evenly spaced in the file differ in theirs.
                let lap = index / SIDES.len();
                let (towards, part) = [(PAPER, 0.0), (PAPER, 0.45), (INK, 0.45), (MUTED, 0.55)][lap % 4];
                between(from_hex(SIDES[(index + 3 * lap) % SIDES.len()]), towards, part)
            }
            Colour::PaleSide(index) => Colour::Side(index).tint(0.45),
            Colour::Category(index) => {
                let lap = index / CATEGORIES.len() % 3;
                between(from_hex(CATEGORIES[index % CATEGORIES.len()]), PAPER, 0.3 * lap as f64)
            }
            Colour::Baseline => from_hex(0x92979d),
        }
    }

    /// The colour thinned with white: 1 is full strength.
    pub(super) fn tint(self, strength: f64) -> RGBColor {
        between(PAPER, self.rgb(), strength)
    }
}

/// Pale for 0 to dark for 1.
pub fn sequential(position: f64) -> RGBColor {
    along([0xf7f6dc, 0xb5ddb4, 0x55b0b0, 0x2f709f, 0x262d66], position)
}

/// Brown for 0, through near white, to teal for 1: neither is taken for a side.
pub fn diverging(position: f64) -> RGBColor {
    along([0x85500f, 0xd8b365, 0xf4f3ef, 0x5ab4ac, 0x01605a], position)
}

/// Black or white, whichever reads better on the background.
pub fn legible_on(RGBColor(red, green, blue): RGBColor) -> RGBColor {
    let light = |channel: u8| (f64::from(channel) / 255.0).powi(2);
    if 0.2126 * light(red) + 0.7152 * light(green) + 0.0722 * light(blue) > 0.28 { INK } else { PAPER }
}

fn along(stops: [u32; 5], position: f64) -> RGBColor {
    let place = position.clamp(0.0, 1.0) * 4.0;
    let stop = (place as usize).min(3);
    between(from_hex(stops[stop]), from_hex(stops[stop + 1]), place - stop as f64)
}

fn between(from: RGBColor, to: RGBColor, part: f64) -> RGBColor {
    let mix = |from: u8, to: u8| (f64::from(from) * (1.0 - part) + f64::from(to) * part).round() as u8;
    RGBColor(mix(from.0, to.0), mix(from.1, to.1), mix(from.2, to.2))
}

fn from_hex(hex: u32) -> RGBColor {
    let [_, red, green, blue] = hex.to_be_bytes();
    RGBColor(red, green, blue)
}
