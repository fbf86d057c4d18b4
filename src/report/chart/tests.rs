//! What must hold for every kind of chart. Set `CHART_GALLERY` to a folder to have the samples saved there.

use super::canvas::{Mark, Stretch};
use super::samples::SampleChart;
use super::*;
use itertools::Itertools;

fn sample(names: &[&str], steps: usize) -> SampleChart {
    SampleChart { names: names.iter().map(|&name| name.to_owned()).collect(), steps, distort: |figure| figure }
}

fn ordinary() -> SampleChart {
    sample(&["Austria", "France"], 11)
}

fn eight_long_names() -> SampleChart {
    let names = [
        "Großherzogtum Sachsen-Weimar-Eisenach",
        "Armée d'Allemagne et de la Confédération du Rhin réunies",
        "Księstwo Warszawskie",
        "Российская императорская армия",
        "merge_early_and_keep_the_guard_in_reserve",
        "Württemberg",
        "Exército Português",
        "Ö",
    ];
    sample(&names, 21)
}

fn largest() -> SampleChart {
    SampleChart { names: (1..=250).map(|unit| format!("Line {unit}")).collect(), ..sample(&[], 1001) }
}

fn awkward() -> Vec<SampleChart> {
    let distortions: [fn(f64) -> f64; 8] = [
        |_| 0.0,
        |_| 1.0,
        |_| f64::NAN,
        |figure| if figure > 0.6 { f64::INFINITY } else { figure },
        |figure| figure * 1e-13,
        |figure| figure * -1e9,
        |figure| figure * 1e25,
        |figure| figure * f64::MAX,
    ];
    let endless = "W".repeat(400);
    let shapes = [sample(&[], 0), sample(&[""], 1), sample(&[&endless, "a\n\u{0}b", "大日本帝国陸軍"], 2)];
    distortions.map(|distort| SampleChart { distort, ..ordinary() }).into_iter().chain(shapes).collect()
}

fn all_charts() -> impl Iterator<Item = (String, Chart)> {
    let samples = [ordinary(), eight_long_names(), largest()].into_iter().chain(awkward()).enumerate();
    samples.flat_map(|(index, sample)| {
        sample.charts().into_iter().map(move |(kind, chart)| (format!("{index}-{kind}"), chart))
    })
}

#[test]
fn no_label_overlaps_another_or_leaves_the_chart() {
    let both_widths = |(name, chart): (String, Chart)| {
        [(format!("narrow {name}"), chart.lay_out_plot(ChartWidth::Narrow)), (name, chart.lay_out())]
    };
    for (name, canvas) in all_charts().flat_map(both_widths) {
        let labels = canvas.marks.iter().filter_map(|mark| match mark {
            Mark::Text { text, at, anchor, style } => {
                Some((text, anchor.span(at.0, style.width(text)), Stretch::around(at.1, style.size)))
            }
            _ => None,
        });
        let labels = labels.collect_vec();
        let meet = |a: Stretch, b: Stretch| a.from < b.to && b.from < a.to;
        for (index, &(text, across, down)) in labels.iter().enumerate() {
            assert!(
                across.from >= 0.0 && across.to <= canvas.width() && down.from >= 0.0 && down.to <= canvas.height(),
                "{name}: {text}"
            );
            let clash = labels[..index].iter().find(|other| meet(across, other.1) && meet(down, other.2));
            assert_eq!(clash, None, "{name}: {text}");
        }
    }
}

#[test]
fn long_names_are_shown_in_full() {
    for (kind, chart) in eight_long_names().charts() {
        assert!(!chart.to_svg().unwrap().contains('…'), "{kind}");
        assert!(!chart.to_untitled_svg(ChartWidth::Narrow).unwrap().contains('…'), "narrow {kind}");
    }
}

#[test]
fn any_data_gives_a_picture_and_a_table_of_full_rows() {
    for (name, chart) in all_charts() {
        let (svg, png, table) = (chart.to_svg().unwrap(), chart.to_png().unwrap(), chart.table());
        assert!(svg.ends_with("</svg>\n") && !svg.contains("NaN") && svg.len() < 300_000, "{name}: {}", svg.len());
        assert_eq!(png::Decoder::new(std::io::Cursor::new(&png)).read_info().unwrap().info().width, 1080, "{name}");
        assert!(table.rows.iter().all(|row| row.len() == table.columns.len()), "{name}");
        if let Some(folder) = std::env::var_os("CHART_GALLERY").map(std::path::PathBuf::from) {
            std::fs::write(folder.join(format!("{name}.svg")), svg).unwrap();
            std::fs::write(folder.join(format!("{name}.png")), png).unwrap();
        }
    }
}

#[test]
fn an_ordinary_png_is_small_enough_to_commit() {
    for (kind, chart) in ordinary().charts() {
        // The grid prints 121 figures on many shades.
        assert!(chart.to_png().unwrap().len() < if kind == "grid" { 100_000 } else { 50_000 }, "{kind}");
    }
}

#[test]
fn names_stay_text_in_svg() {
    for (kind, chart) in sample(&["<b>\"R&D\"\u{1b}", "</text>\u{ffff}"], 3).charts() {
        let svg = chart.to_svg().unwrap();
        assert!(svg.contains("&lt;b&gt;&quot;R&amp;D&quot;") && !svg.contains("<b>"), "{kind}");
        assert!(!svg.contains(['\u{1b}', '\u{ffff}']), "{kind}");
        assert_eq!(svg.matches("<text ").count(), svg.matches("</text>").count(), "{kind}");
    }
}

/// The red, green and blue of each dot of its PNG.
fn dots_of(chart: &Chart) -> Vec<u8> {
    let mut decoder = png::Decoder::new(std::io::Cursor::new(chart.to_png().unwrap()));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().unwrap();
    let mut dots = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut dots).unwrap();
    dots
}

#[test]
fn the_paper_is_white_to_its_last_dot() {
    for (kind, chart) in ordinary().charts() {
        let dots = dots_of(&chart);
        assert_eq!([dots.first_chunk(), dots.last_chunk()], [Some(&[255; 3]); 2], "{kind}");
    }
}

#[test]
fn a_bar_is_as_long_as_its_value_and_has_its_sides_colour() {
    let row = |side, value| BarRow { label: String::new(), values: vec![value], colour: Some(Colour::Side(side)) };
    let bars = Bars {
        axis: Axis::new("Hits", AxisUnit::Plain),
        arrangement: Arrangement::Grouped,
        series: vec![LegendEntry::new("", Colour::Category(0))],
        rows: vec![row(0, 10.0), row(1, 30.0)],
    };
    let chart = Chart::new("", "", Plot::Bars(bars));
    assert_eq!(chart.table().to_csv(), "name,Hits\n,10\n,30\n");

    let dots = dots_of(&chart);
    let longest = |rgb: [u8; 3]| {
        let runs = dots.as_chunks::<3>().0.chunk_by(|a, b| a == b).filter(|run| run[0] == rgb);
        runs.map(<[_]>::len).max().unwrap() as f64
    };
    assert!((longest([0xd5, 0x5e, 0x00]) / longest([0x00, 0x72, 0xb2]) - 3.0).abs() < 0.03);
}
