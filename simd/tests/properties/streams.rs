//! Rows that are written to runs of plain values.

use phalanx_simd::{Backend, Kernel, Lanes, Pack, Row, Streams, Vec3};

/// Writes eight columns and then three, from the offset 1. Lane `l`'s column `c` is `10 l + c`.
struct Write<'a>(Streams<'a>);

impl Kernel for Write<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(mut self) {
        let packs: [Pack; 8] =
            std::array::from_fn(|c| Pack(std::array::from_fn(|l| (10 * l + c) as f32)));
        for part in 0..L::PARTS {
            let columns @ [x, y, z, extra, ..] = L::load_each(&packs, part);
            self.0.prefetch(7, 1 << 40);
            self.0.write_columns(columns, part, 1);
            self.0.write::<L, 3>(Row::new(Vec3::new(x, y, z), extra), part, 9);
        }
    }
}

#[test]
fn each_lane_writes_its_own_values_and_no_more() {
    for backend in Backend::available() {
        let (mut apart, mut together) = ([[-1.0; 13]; 8], [-1.0; 13 * 8]);
        backend.run(Write(Streams::new(apart.each_mut().map(|own| &mut own[..]))));
        backend.run(Write(Streams::within(&mut together, 13, 7)));
        assert_eq!(
            apart[5],
            [-1.0, 50.0, 51.0, 52.0, 53.0, 54.0, 55.0, 56.0, 57.0, 50.0, 51.0, 52.0, -1.0]
        );
        assert_eq!(apart.as_flattened(), together);
    }
}

#[test]
#[should_panic(expected = "a row must fit its stream")]
fn a_row_that_would_pass_the_end_of_any_stream_panics() {
    Backend::fastest().run(Write(Streams::within(&mut [0.0; 20], 9, 1)));
}
