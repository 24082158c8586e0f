//! Tests of the MJCF loader and the model builder.
