"""Side-by-side runs of Phalanx and its peers. Start them with `benches/versus`."""
