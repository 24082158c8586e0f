//! Gathering and scattering rows that threads share.

use phalanx_simd::{Backend, Kernel, Lanes, Pack, SharedPack};

/// Reverses the chosen rows, in the lanes whose bit is set. Returns how many lanes there are.
struct Reverse<'a>(&'a mut [Pack], [u32; 8], u8);

impl Kernel for Reverse<'_> {
    type Output = usize;

    fn run<L: Lanes>(self) -> usize {
        let rows = SharedPack::share(self.0);
        let mut columns = L::gather(rows, &self.1);
        columns.reverse();
        L::scatter(columns, rows, &self.1, self.2);
        L::WIDTH
    }
}

#[test]
fn only_the_marked_lanes_are_written_back() {
    let row = |at: u32| Pack(std::array::from_fn(|column| (10 * at) as f32 + column as f32));
    let (chosen, lanes) = ([11, 2, 9, 0, 5, 4, 7, 1], 0b1011_0101);
    for backend in Backend::available() {
        let mut rows = Vec::from_iter((0..12).map(row));
        let width = backend.run(Reverse(&mut rows, chosen, lanes));
        let mut expected = Vec::from_iter((0..12).map(|at| row(at).0));
        for lane in (0..width).filter(|lane| lanes >> lane & 1 == 1) {
            expected[chosen[lane] as usize].reverse();
        }
        assert_eq!(Vec::from_iter(rows.iter().map(|row| row.0)), expected);
    }
}

#[test]
fn an_index_past_the_end_panics_in_any_lane() {
    for (lane, index) in (0..8).flat_map(|lane| [(lane, 3), (lane, 1 << 31), (lane, u32::MAX)]) {
        let mut chosen = [0; 8];
        chosen[lane] = index;
        let run = || Backend::fastest().run(Reverse(&mut [Pack::default(); 3], chosen, 0));
        assert!(std::panic::catch_unwind(run).is_err(), "{index} in lane {lane}");
    }
}
